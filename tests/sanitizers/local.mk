EXTRA_DIST += tests/sanitizers/run tests/sanitizers/notice-faults
if SANITIZERS
LOG_COMPILER = $(srcdir)/tests/sanitizers/run
check_PROGRAMS += tests/sanitizers/faults
tests_sanitizers_faults_LDADD = $(TEST_LIBS)
TESTS += tests/sanitizers/notice-faults
endif
