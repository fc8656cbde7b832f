check_PROGRAMS += tests/kernels/test_kernels
TESTS += tests/kernels/test_kernels
tests_kernels_test_kernels_SOURCES = \
	tests/kernels/mesh.c \
	tests/kernels/references.c \
	tests/kernels/scripts.c
# The scripts' dlopen finds libkernels.so already loaded.
tests_kernels_test_kernels_LDADD = kernels/libkernels.la $(TEST_LIBS)
tests_kernels_test_kernels_LDFLAGS = -no-install

EXTRA_DIST += tests/full

.PHONY: check-full
check-full: all
	for warp in 32 64; do \
		$(AM_TESTS_ENVIRONMENT) \
			./lanewise test --strict --warp $$warp $(srcdir)/tests/full || exit; \
	done
