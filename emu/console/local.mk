# It prints, so it is part of the command and not of the library.
lanewise_SOURCES += emu/console/console.c emu/console/console.h
