/* Expands the pure instructions of GLSL.std.450 and OpenCL.std into straight-line ISA code. */
#ifndef LW_ISA_BUILTINS_BUILTINS_H
#define LW_ISA_BUILTINS_BUILTINS_H

#include "isa/builder.h"

enum { LW_MAX_COMPONENTS = 16 };

/* A scalar, a vector, or a matrix flattened by column. */
typedef struct lw_vector {
    unsigned count;
    lw_value at[LW_MAX_COMPONENTS];
} lw_vector;

typedef enum lw_builtin_set { LW_BUILTINS_GLSL, LW_BUILTINS_OPENCL } lw_builtin_set;

typedef struct lw_builtin_call {
    lw_builtin_set set;
    uint32_t instruction;
    const lw_vector *arguments; /* without the pointer that takes a second result */
    unsigned argument_count;
    unsigned count, bits; /* of the result; for a Struct form, of its first member */
    unsigned second_bits; /* of the second result's components; 0 for the usual width */
    /* From HLSL, glslang makes an Fma of integers, and an Ldexp whose exponent is a float. */
    bool last_is_integer, last_is_float; /* the last argument's kind, if it is known */
} lw_builtin_call;

typedef enum lw_builtin_status {
    LW_BUILTIN_OK,
    LW_BUILTIN_UNKNOWN,   /* no such instruction, or not a pure one (vloadn, printf) */
    LW_BUILTIN_MALFORMED, /* the operands or the result have the wrong count or width */
} lw_builtin_status;

/* Where an instruction's second result goes. */
typedef enum lw_second_result {
    LW_SECOND_NONE,
    LW_SECOND_POINTER, /* through the last operand */
    LW_SECOND_MEMBER,  /* in the second member of the resulting struct */
} lw_second_result;
lw_second_result lw_builtin_second_result(lw_builtin_set set, uint32_t instruction);

/* `second` gets a count of 0 if there is no second result. A result may be an argument's own
 * value or a constant. Nothing is emitted on failure. */
lw_builtin_status lw_expand_builtin(lw_builder *builder, const lw_builtin_call *call,
                                    lw_vector *result, lw_vector *second);

/* As the set's specification spells it, also for the impure ones. NULL if there is none. */
const char *lw_builtin_name(lw_builtin_set set, uint32_t instruction);

static inline unsigned lw_fraction_bits(unsigned bits)
{
    return bits == 16 ? 10 : bits == 32 ? 23 : 52;
}

/* An integer of 8 to 64 bits, clamped into another integer type. */
lw_value lw_saturate_integer(lw_builder *builder, lw_value value, bool from_signed, unsigned bits,
                             bool to_signed);
lw_value lw_add_saturating(lw_builder *builder, lw_value a, lw_value b, bool is_signed);
/* A float rounded to an integer. With `saturate` it is clamped, and NaN gives 0. */
lw_value lw_float_to_integer(lw_builder *builder, lw_value value, unsigned bits, bool to_signed,
                             lw_rounding rounding, bool saturate);

#endif
