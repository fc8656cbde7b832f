libcore_la_SOURCES += \
	emu/texture/format.h emu/texture/formats.c emu/texture/texel.c \
	emu/texture/texture.h emu/texture/sample.c emu/texture/sampler.h emu/texture/view.c
