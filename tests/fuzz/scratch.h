/* Files for parsers that take a path. */
#ifndef LW_TESTS_FUZZ_SCRATCH_H
#define LW_TESTS_FUZZ_SCRATCH_H

#include <stddef.h>

/* In a folder that goes at exit. */
const char *fuzz_scratch_path(const char *name);
/* Writes the file there. */
const char *fuzz_scratch_file(const char *name, const void *bytes, size_t size);

#endif
