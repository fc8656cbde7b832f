libcore_la_SOURCES += \
	emu/profile/instructions.c emu/profile/instructions.h \
	emu/profile/profiler.c emu/profile/profiler.h \
	emu/profile/rerun.c \
	emu/profile/traffic.c emu/profile/traffic.h
