ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(top_srcdir) -D_GNU_SOURCE $(CJSON_CFLAGS) $(PNG_CFLAGS) $(SLEEF_CFLAGS) \
	$(FFI_CFLAGS) $(CRITERION_CFLAGS)
# Contraction would change a kernel's bits from one host to the next.
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread -fvisibility=hidden -ffp-contract=off $(WERROR)
if SANITIZERS
AM_CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

# Each folder's local.mk adds to these.
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
lib_LTLIBRARIES =
EXTRA_PROGRAMS =
EXTRA_LTLIBRARIES =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = setup .ci .clang-format .clang-tidy docs

# The library with its inner symbols, which the project's own programs and tests link.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = $(CJSON_LIBS) $(PNG_LIBS) $(SLEEF_LIBS) $(FFI_LIBS) -lm

# The installed library. Only what lanewise.h declares has default visibility.
lib_LTLIBRARIES += liblanewise.la
liblanewise_la_SOURCES =
liblanewise_la_LIBADD = libcore.la
liblanewise_la_LDFLAGS = -version-info 0:0:0
include_HEADERS = emu/lanewise.h
pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = lanewise.pc

# Made afresh, since `make install prefix=...` changes its paths. One left by root is removed.
CLEANFILES += lanewise.pc
.PHONY: lanewise.pc
lanewise.pc:
	@rm -f $@
	@printf '%s\n' 'libdir=$(libdir)' 'includedir=$(includedir)' '' 'Name: Lanewise' \
		'Description: Runs compute kernels on a software SIMT GPU' 'Version: $(VERSION)' \
		'Libs: -L$${libdir} -llanewise' 'Cflags: -I$${includedir}' >$@

# `make tidy TIDY_FILES=isa/base.c` checks some files only.
CLANG_TIDY = clang-tidy
TIDY_FILES = $$(find isa emu kernels examples tests -name '*.c')
.PHONY: tidy
tidy: $(BUILT_SOURCES)
	for file in $$(cd $(srcdir) && echo $(TIDY_FILES)); do echo $(srcdir)/$$file; done | \
		xargs -P "$$(nproc)" -I FILE $(CLANG_TIDY) --quiet FILE -- \
		$(DEFS) -I. -I$(srcdir)/emu $(AM_CPPFLAGS) -std=c11 -Wall -Wextra

include tests/support/local.mk
include tests/crosscheck/local.mk
include tests/install/local.mk
include tests/threads/local.mk
include tests/fuzz/local.mk
include tests/sanitizers/local.mk
include emu/cli/manual/local.mk
include tests/bench/local.mk
include tests/frontend/local.mk
include isa/local.mk
include isa/opt/local.mk
include emu/api/local.mk
include emu/kernel/local.mk
include emu/checks/local.mk
include emu/machine/local.mk
include isa/text/local.mk
include emu/base/local.mk
include emu/cli/local.mk
include emu/console/local.mk
include emu/options/local.mk
include emu/crosscheck/local.mk
include emu/data/local.mk
include emu/debugger/local.mk
include emu/device/local.mk
include emu/profile/local.mk
include emu/viewer/local.mk
include emu/report/local.mk
include tests/cli/local.mk
include tests/data/local.mk
include tests/debugger/local.mk
include tests/report/local.mk
include tests/profile/local.mk
include tests/viewer/local.mk
include emu/frontend/local.mk
include isa/builtins/local.mk
include isa/spirv/local.mk
include emu/math/local.mk
include emu/opencl/local.mk
include emu/print/local.mk
include emu/texture/local.mk
include tests/builtins/local.mk
include tests/opencl/local.mk
include tests/lessons/local.mk
include tests/formats/local.mk
include tests/lowering/local.mk
include emu/reference/local.mk
include emu/script/local.mk
include kernels/local.mk
include examples/local.mk
include tests/kernels/local.mk
include tests/text/local.mk
include tests/script/local.mk
include tests/machine/local.mk
include tests/checks/local.mk
include tests/pairs/local.mk
