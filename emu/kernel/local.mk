libcore_la_SOURCES += \
	emu/kernel/bind.c emu/kernel/bind.h emu/kernel/kernel.c emu/kernel/kernel.h \
	emu/kernel/memory.c emu/kernel/memory.h emu/kernel/prepared.h
