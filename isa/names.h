/* The names of the enumerations in a program, which also give their ranges. */
#ifndef LW_ISA_NAMES_H
#define LW_ISA_NAMES_H

#include "isa/base.h"

/* The names of an enumeration's values, or of a set's bits from the lowest. */
typedef struct lw_names {
    const char *what;
    const char *const *at;
    uint32_t count;
} lw_names;
extern const lw_names lw_dialect_names, lw_role_names, lw_space_names, lw_variable_flag_names,
    lw_instr_flag_names;

/* For an attribute letter of opcodes.def; NULL for labels, variables and numbers. */
const lw_names *lw_attribute_names(char letter);

#endif
