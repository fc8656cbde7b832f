/* Decides whether a program from any source is safe to optimise and run. */
#ifndef LW_ISA_VALIDATE_H
#define LW_ISA_VALIDATE_H

#include "isa/program.h"

enum {
    LW_VALID_INSTRUCTIONS = 1 << 22,
    LW_VALID_ENTRIES = 1 << 24,       /* in each other table: values, labels, locations, ... */
    LW_VALID_TYPE_DEPTH = 64,         /* so code may recurse over types */
    LW_VALID_INITIAL_BYTES = 1 << 28, /* of all variables together */
    LW_VALID_PRINT_ARGUMENTS = 1 << 12,
};
#define LW_VALID_TYPE_BYTES (1ULL << 40) /* well within a pointer's offset */

/* The entry of a program's tables that is at fault. */
typedef struct lw_flaw {
    enum {
        LW_FLAW_IN_KERNEL,
        LW_FLAW_IN_LOCATION,
        LW_FLAW_IN_TYPE,
        LW_FLAW_IN_VARIABLE,
        LW_FLAW_IN_SPEC_CONSTANT,
        LW_FLAW_IN_INSTRUCTION,
        LW_FLAW_TABLE_COUNT
    } table;
    uint32_t index;
    const char *reason; /* static */
} lw_flaw;

/* The reason is NULL if all is well. lw_validate words a message. */
lw_flaw lw_find_flaw(const lw_program *program);

#endif
