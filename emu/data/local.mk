libcore_la_SOURCES += \
	emu/data/channels.c emu/data/channels.h \
	emu/data/compare.c emu/data/compare.h \
	emu/data/data.c emu/data/data.h \
	emu/data/files.c emu/data/files.h \
	emu/data/generate.c emu/data/generate.h \
	emu/data/layout.c emu/data/layout.h \
	emu/data/npy.h \
	emu/data/npy_read.c \
	emu/data/npy_write.c \
	emu/data/picture.c emu/data/picture.h \
	emu/data/png.c \
	emu/data/sampler.c \
	emu/data/scalar.c emu/data/scalar.h \
	emu/data/table.c emu/data/table.h \
	emu/data/table_numbers.c \
	emu/data/table_text.c \
	emu/data/texels.c emu/data/texels.h \
	emu/data/types.c emu/data/types.h
