check_PROGRAMS += tests/lowering/test_lowering
TESTS += tests/lowering/test_lowering
tests_lowering_test_lowering_SOURCES = \
	tests/lowering/accesses.c tests/lowering/groups.c tests/lowering/kernels.c \
	tests/lowering/lowering.c tests/lowering/lowering.h tests/lowering/reconvergence.c \
	tests/lowering/limits.c tests/lowering/refusals.c tests/lowering/shaders.c
tests_lowering_test_lowering_LDADD = $(TEST_LIBS)
