/* Opcodes and the enumerations that their attributes take. */
#ifndef LW_ISA_OPCODES_H
#define LW_ISA_OPCODES_H

#include "isa/base.h"

typedef enum lw_op {
#define LW_SECTION(title)
#define LW_OP(name, ...) LW_OP_##name,
#include "isa/opcodes.def"
#undef LW_OP
#undef LW_SECTION
    LW_OP_COUNT
} lw_op;

/* Sets of widths: each width is its own bit. */
enum {
    LW_WIDTHS_NONE = 0,
    LW_WIDTHS_WORD = 32 | 64,
    LW_WIDTHS_FLOAT = 16 | LW_WIDTHS_WORD,
    LW_WIDTHS_INT = 8 | LW_WIDTHS_FLOAT,
    LW_WIDTHS_BITS = 1 | LW_WIDTHS_INT,
    LW_TEXEL_BITS = 128,
};

typedef enum lw_trait {
    LW_TRAIT_PURE,     /* the result depends only on the sources and the dispatch */
    LW_TRAIT_COMMUTES, /* pure, and the two sources may swap */
    LW_TRAIT_MATH,     /* pure, and computed by the machine's maths library */
    LW_TRAIT_READS,
    LW_TRAIT_WRITES,
    LW_TRAIT_HINT, /* only a check looks at it */
    LW_TRAIT_SYNCS,
    LW_TRAIT_WARP, /* depends on which lanes are active */
    LW_TRAIT_CONTROL,
} lw_trait;

typedef struct lw_op_info {
    const char *mnemonic, *sources, *attributes, *meaning;
    uint8_t widths, source_count;
    char result;
    lw_trait trait;
} lw_op_info;
extern const lw_op_info lw_ops[LW_OP_COUNT];

static inline bool lw_ends_block(unsigned op)
{
    return op != LW_OP_LABEL && lw_ops[op].trait == LW_TRAIT_CONTROL;
}

static inline bool lw_is_access(unsigned op)
{
    return op == LW_OP_LOAD || op == LW_OP_STORE || op == LW_OP_ATOMIC;
}

static inline bool lw_is_texture_access(unsigned op)
{
    return op >= LW_OP_TEX_LOAD && op <= LW_OP_TEX_GATHER;
}

/* The width that a result or source letter stands for; 0 if it allows several. */
unsigned lw_letter_bits(char letter, unsigned instruction_bits);

typedef enum lw_space {
    LW_SPACE_GENERIC, /* on an access: whichever the pointer's variable has */
    LW_SPACE_PRIVATE,
    LW_SPACE_SHARED,
    LW_SPACE_GLOBAL,
    LW_SPACE_CONSTANT,
    LW_SPACE_TEXTURE,
} lw_space;

/* How atomic, reduce and scan combine two values. From EXCHANGE on they are for atomic only. */
typedef enum lw_combine {
    LW_COMBINE_IADD,
    LW_COMBINE_IMUL,
    LW_COMBINE_UMIN,
    LW_COMBINE_UMAX,
    LW_COMBINE_SMIN,
    LW_COMBINE_SMAX,
    LW_COMBINE_AND,
    LW_COMBINE_OR,
    LW_COMBINE_XOR,
    LW_COMBINE_FADD,
    LW_COMBINE_FMUL,
    LW_COMBINE_FMIN,
    LW_COMBINE_FMAX,
    LW_COMBINE_EXCHANGE,
    LW_COMBINE_CMPXCHG,
    LW_COMBINE_LOAD,  /* reads only */
    LW_COMBINE_STORE, /* writes only */
} lw_combine;

typedef enum lw_id {
    LW_ID_GLOBAL, /* by axis, with the global offset added */
    LW_ID_LOCAL,
    LW_ID_GROUP,
    LW_ID_GROUP_SIZE,
    LW_ID_GROUP_COUNT,
    LW_ID_GLOBAL_OFFSET,
    LW_ID_DIMENSIONS, /* from here on there is no axis */
    LW_ID_LOCAL_INDEX,
    LW_ID_LANE,
    LW_ID_WARP,
    LW_ID_WARP_SIZE, /* the full width, also in a partial last warp */
    LW_ID_WARP_COUNT,
} lw_id;

typedef enum lw_rounding {
    LW_ROUND_EVEN,
    LW_ROUND_ZERO,
    LW_ROUND_UP,
    LW_ROUND_DOWN,
} lw_rounding;

typedef enum lw_scope { LW_SCOPE_THREAD, LW_SCOPE_WARP, LW_SCOPE_GROUP, LW_SCOPE_DEVICE } lw_scope;

typedef enum lw_ordering {
    LW_ORDER_ACQUIRE = 1,
    LW_ORDER_RELEASE = 2,
    LW_ORDER_SHARED = 4, /* the kinds of memory that are ordered */
    LW_ORDER_GLOBAL = 8,
    LW_ORDER_TEXTURE = 16,
} lw_ordering;

typedef enum lw_query {
    LW_QUERY_WIDTH, /* the extent of each coordinate, so an array's layers follow its last axis */
    LW_QUERY_HEIGHT,
    LW_QUERY_DEPTH,
    LW_QUERY_LEVELS,
    LW_QUERY_SAMPLES,
    LW_QUERY_SAMPLER,       /* the state of the sampler bound with the texture */
    LW_QUERY_CHANNEL_ORDER, /* SPIR-V's ImageChannelOrder */
    LW_QUERY_CHANNEL_TYPE,  /* SPIR-V's ImageChannelDataType */
} lw_query;

/* Sampler state is one word: these flags, and an lw_wrap for each axis. */
enum {
    LW_SAMPLER_UNNORMALIZED = 1,
    LW_SAMPLER_MAG_LINEAR = 2,
    LW_SAMPLER_MIN_LINEAR = 4,
    LW_SAMPLER_MIP_LINEAR = 8,
    LW_SAMPLER_BORDER_OPAQUE = 16, /* else transparent */
    LW_SAMPLER_BORDER_WHITE = 32,  /* else black */
};
typedef enum lw_wrap {
    LW_WRAP_EDGE,
    LW_WRAP_BORDER,
    LW_WRAP_REPEAT,
    LW_WRAP_MIRROR,
    LW_WRAP_MIRROR_ONCE,
    LW_WRAP_NONE, /* OpenCL: a coordinate outside the texture is the kernel's fault */
} lw_wrap;
#define LW_SAMPLER_WRAP(axis, wrap) ((uint32_t)(wrap) << (8 + 4 * (axis)))
#define LW_SAMPLER_WRAP_OF(state, axis) ((lw_wrap)(((state) >> (8 + 4 * (axis))) & 15))

#endif
