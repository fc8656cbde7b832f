AM_CPPFLAGS += -DTEST_SOURCE_DIR='"$(abs_top_srcdir)"' -DTEST_BUILD_DIR='"$(abs_top_builddir)"'
AM_TESTS_ENVIRONMENT = export LANEWISE_CACHE_DIR='$(abs_top_builddir)/test-cache';

# Every test program's LDADD.
TEST_LIBS = tests/support/libsupport.la libcore.la $(CRITERION_LIBS)

check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = \
	tests/support/files.c \
	tests/support/kernel.c \
	tests/support/program.c \
	tests/support/random.c \
	tests/support/support.h

clean-local:
	rm -rf test-cache tests/fuzz/work

if !HAVE_CRITERION
needs_criterion := $(if $(filter check%,$(MAKECMDGOALS)),$(error \
	The tests need Criterion: install libcriterion-dev and run configure again))
endif
