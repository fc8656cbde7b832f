/* The assembler, the validator, the round trip through text, the optimiser and the machine. */
#include "isa/text/text.h"
#include "tests/fuzz/bounded_run.h"
#include "tests/fuzz/fuzz.h"

static void expect_round_trip(const lw_program *program)
{
    char *error = NULL, *text = lw_disassemble(program);
    lw_program *again = lw_assemble("again.lwa", text, strlen(text), &error);
    FUZZ_REQUIRE(again, "%s\n%s", text, error);
    char *text_again = lw_disassemble(again);
    FUZZ_REQUIRE(!strcmp(text, text_again), "%s\nbecame\n%s", text, text_again);
    free(text_again);
    free(text);
    lw_program_free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *error = NULL;
    lw_program *program = lw_assemble("fuzz.lwa", (const char *)bytes, size, &error);
    fuzz_expect_reason(program, &error);
    if (!program)
        return 0;
    if (size % 4 == 0)
        expect_round_trip(program);
    fuzz_run(program, size, true);
    return 0;
}
