libcore_la_SOURCES += emu/api/dispatch.c emu/api/dispatch.h
