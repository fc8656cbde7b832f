check_LTLIBRARIES += tests/opencl/libhost.la
tests_opencl_libhost_la_SOURCES = tests/opencl/host.c tests/opencl/host.h
tests_opencl_libhost_la_LIBADD = -lOpenCL

check_PROGRAMS += tests/opencl/client tests/opencl/test_opencl
TESTS += tests/opencl/test_opencl
tests_opencl_client_SOURCES = tests/opencl/client.c
tests_opencl_client_LDADD = tests/opencl/libhost.la
tests_opencl_test_opencl_SOURCES = \
	tests/opencl/event_test.c \
	tests/opencl/exec_test.c \
	tests/opencl/kernel_test.c \
	tests/opencl/memory_test.c \
	tests/opencl/object_test.c \
	tests/opencl/program_test.c
tests_opencl_test_opencl_LDADD = tests/opencl/libhost.la $(TEST_LIBS)

check_PROGRAMS += tests/bench/clrun
tests_bench_clrun_SOURCES = tests/bench/clrun.c
tests_bench_clrun_LDADD = -lOpenCL

EXTRA_DIST += tests/bench/gpu-hashes.txt $(wildcard $(srcdir)/tests/bench/*.cl)
EXTRA_DIST += tests/opencl/arrays.py tests/opencl/expected-failures.txt tests/opencl/suites

# Other projects' tests, from Debian's packages.
OPENCL_SUITES = all
.PHONY: check-opencl-suites
check-opencl-suites: lanewise$(EXEEXT) liblanewise-opencl.la tests/bench/clrun$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/opencl/suites ./lanewise $(OPENCL_SUITES)
