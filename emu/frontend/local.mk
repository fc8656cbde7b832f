libcore_la_SOURCES += \
	emu/frontend/bundle.c \
	emu/frontend/bundle.h \
	emu/frontend/cache.c \
	emu/frontend/cache.h \
	emu/frontend/compile.c \
	emu/frontend/compile.h \
	emu/frontend/complete.c \
	emu/frontend/complete.h \
	emu/frontend/glsl.c \
	emu/frontend/hlsl/adapt.c \
	emu/frontend/hlsl/alignment.c \
	emu/frontend/hlsl/alignment.h \
	emu/frontend/hlsl/compile.c \
	emu/frontend/hlsl/correct.c \
	emu/frontend/hlsl/correction.h \
	emu/frontend/hlsl/entries.c \
	emu/frontend/hlsl/hlsl.h \
	emu/frontend/hlsl/names.c \
	emu/frontend/hlsl/names.h \
	emu/frontend/hlsl/packing.c \
	emu/frontend/hlsl/products.c \
	emu/frontend/hlsl/samplers.c \
	emu/frontend/includes.c \
	emu/frontend/locals.c \
	emu/frontend/log.c \
	emu/frontend/loop_locals.c \
	emu/frontend/members.c \
	emu/frontend/module.c \
	emu/frontend/module.h \
	emu/frontend/module_parts.h \
	emu/frontend/naming.c \
	emu/frontend/naming.h \
	emu/frontend/objects.c \
	emu/frontend/opencl.c \
	emu/frontend/opencl_flags.c \
	emu/frontend/sources.c \
	emu/frontend/sources.h \
	emu/frontend/spirv_text.c \
	emu/frontend/spirv_text.h \
	emu/frontend/task.c \
	emu/frontend/task.h \
	emu/frontend/tokens.c \
	emu/frontend/tokens.h \
	emu/frontend/tools.c \
	emu/frontend/tools.h \
	emu/frontend/words.c \
	emu/frontend/words.h

EXTRA_DIST += \
	emu/frontend/preludes/hlsl.hlsl \
	emu/frontend/preludes/opencl.cl \
	emu/frontend/preludes/opencl_atomics.cl \
	emu/frontend/preludes/opencl_intel.cl
emu/frontend/opencl.lo: emu/frontend/preludes/opencl.cl
emu/frontend/opencl.lo: emu/frontend/preludes/opencl_atomics.cl
emu/frontend/opencl.lo: emu/frontend/preludes/opencl_intel.cl
emu/frontend/hlsl/compile.lo: emu/frontend/preludes/hlsl.hlsl
