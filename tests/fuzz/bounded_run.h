/* Runs any valid program briefly. */
#ifndef LW_TESTS_FUZZ_BOUNDED_RUN_H
#define LW_TESTS_FUZZ_BOUNDED_RUN_H

#include "isa/program.h"

/* Takes over the program, and runs it with every check on. `choice` picks the warp width, the
 * schedule and the like. With `compare`, a run without findings must give the same bytes as
 * written, and with the checks off. */
void fuzz_run(lw_program *program, uint64_t choice, bool compare);

#endif
