libcore_la_SOURCES += \
	emu/options/options.c emu/options/options.h \
	emu/options/reports.c emu/options/reports.h \
	emu/options/table.c
