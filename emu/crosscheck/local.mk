libcore_la_SOURCES += \
	emu/crosscheck/cause.c \
	emu/crosscheck/crosscheck.c \
	emu/crosscheck/crosscheck.h \
	emu/crosscheck/gpu.c \
	emu/crosscheck/gpu.h \
	emu/crosscheck/identity.c \
	emu/crosscheck/identity.h \
	emu/crosscheck/opencl.c \
	emu/crosscheck/opencl.h \
	emu/crosscheck/opencl_dispatch.c \
	emu/crosscheck/recording.c \
	emu/crosscheck/recording.h \
	emu/crosscheck/rewrite.c \
	emu/crosscheck/rewrite.h \
	emu/crosscheck/rewrite_opengl.c \
	emu/crosscheck/snapshot.c \
	emu/crosscheck/snapshot.h \
	emu/crosscheck/source.c \
	emu/crosscheck/source.h \
	emu/crosscheck/verdict.c \
	emu/crosscheck/verdict.h \
	emu/crosscheck/vulkan.c \
	emu/crosscheck/vulkan.h \
	emu/crosscheck/vulkan_dispatch.c \
	emu/crosscheck/vulkan_resource.c \
	emu/crosscheck/witness.c \
	emu/crosscheck/witness.h
EXTRA_DIST += emu/crosscheck/ptx_subgroups.cl
emu/crosscheck/opencl.lo: emu/crosscheck/ptx_subgroups.cl
