check_PROGRAMS += tests/crosscheck/test_crosscheck tests/crosscheck/generate
TESTS += tests/crosscheck/test_crosscheck

crosscheck_generator = \
	tests/crosscheck/dialects.c \
	tests/crosscheck/generator.c tests/crosscheck/generator.h

tests_crosscheck_test_crosscheck_SOURCES = $(crosscheck_generator) \
	tests/crosscheck/command.c \
	tests/crosscheck/crossing.h \
	tests/crosscheck/devices.c \
	tests/crosscheck/recordings.c
tests_crosscheck_test_crosscheck_LDADD = $(TEST_LIBS)
EXTRA_tests_crosscheck_test_crosscheck_DEPENDENCIES = lanewise$(EXEEXT) libkernels.so

tests_crosscheck_generate_SOURCES = $(crosscheck_generator) tests/crosscheck/generate.c
tests_crosscheck_generate_LDADD = tests/support/libsupport.la libcore.la

EXTRA_DIST += \
	tests/crosscheck/bench.amber \
	tests/crosscheck/driver-leaks.txt \
	tests/crosscheck/functions.amber \
	tests/crosscheck/recordings \
	tests/crosscheck/resources.amber \
	tests/crosscheck/rules.amber tests/crosscheck/rules.cl tests/crosscheck/rules.comp
