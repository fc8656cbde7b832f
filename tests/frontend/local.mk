check_PROGRAMS += tests/frontend/test_frontend
TESTS += tests/frontend/test_frontend
tests_frontend_test_frontend_SOURCES = \
	tests/frontend/base.c \
	tests/frontend/cache.c \
	tests/frontend/compilers.c \
	tests/frontend/helpers.c tests/frontend/helpers.h \
	tests/frontend/hlsl_semantics.c \
	tests/frontend/languages.c \
	tests/frontend/ordinary_files.c \
	tests/frontend/replace.c \
	tests/frontend/source_limits.c
# replace.c makes these fail on demand.
tests_frontend_test_frontend_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=close,--wrap=linkat,--wrap=write
tests_frontend_test_frontend_LDADD = $(TEST_LIBS)
