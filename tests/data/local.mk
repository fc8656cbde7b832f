EXTRA_DIST += tests/data/samples
check_PROGRAMS += tests/data/test_data
TESTS += tests/data/test_data
tests_data_test_data_LDADD = $(TEST_LIBS)
tests_data_test_data_SOURCES = \
	tests/data/files.c \
	tests/data/helpers.c tests/data/helpers.h \
	tests/data/tables.c \
	tests/data/values.c
