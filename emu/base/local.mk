AM_CPPFLAGS += -DLW_SOURCE_ROOT='"$(top_srcdir)"' $(NETTLE_CFLAGS)
libcore_la_LIBADD += $(NETTLE_LIBS)
libcore_la_SOURCES += \
	emu/base/spelling.c emu/base/spelling.h \
	emu/base/clock.h \
	emu/base/decode.c emu/base/decode.h \
	emu/base/embed.h \
	emu/base/file.c emu/base/file.h \
	emu/base/hash.c emu/base/hash.h \
	emu/base/process.c emu/base/process.h \
	emu/base/replace.c \
	emu/base/scratch.c emu/base/scratch.h \
	emu/base/signals.h
