check_PROGRAMS += tests/cli/test_cli
TESTS += tests/cli/test_cli
tests_cli_test_cli_LDADD = $(TEST_LIBS)
tests_cli_test_cli_SOURCES = \
	tests/cli/arguments.c \
	tests/cli/commands.c \
	tests/cli/files.c \
	tests/cli/helpers.c tests/cli/helpers.h
EXTRA_DIST += tests/cases tests/cli/correct-cases.sh
