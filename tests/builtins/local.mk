check_PROGRAMS += tests/builtins/test_builtins
TESTS += tests/builtins/test_builtins
tests_builtins_test_builtins_SOURCES = \
	tests/builtins/accuracy.c \
	tests/builtins/floats.c \
	tests/builtins/harness.c tests/builtins/harness.h \
	tests/builtins/integers.c \
	tests/builtins/kernels.c \
	tests/builtins/print.c \
	tests/builtins/sampled_rows.c tests/builtins/sampling.c \
	tests/builtins/texels.c \
	tests/builtins/vectors.c
tests_builtins_test_builtins_LDADD = $(TEST_LIBS)
