/* What every fuzz target needs. */
#ifndef LW_TESTS_FUZZ_FUZZ_H
#define LW_TESTS_FUZZ_FUZZ_H

#include "isa/base.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

/* A broken promise counts as a crash. */
#define FUZZ_REQUIRE(condition, ...) \
    ((condition) ? (void)0 : (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), abort()))

/* Whatever is refused must come with a reason. Frees it. */
static inline void fuzz_expect_reason(bool succeeded, char **error)
{
    FUZZ_REQUIRE(succeeded || (*error && **error), "refused without a reason");
    free(*error);
    *error = NULL;
}

#endif
