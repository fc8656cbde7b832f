/* What --profile counts, by source line, over any number of dispatches. See docs/profiler.md. */
#ifndef LW_EMU_REPORT_COUNTERS_H
#define LW_EMU_REPORT_COUNTERS_H

#include "isa/base.h"

#include <cJSON.h>

typedef enum lw_counter {
    LW_WARP_INSTRUCTIONS,
    LW_ACTIVE_LANES, /* summed over those instructions, */
    LW_LANE_SLOTS,   /* as is the warp's width */
    LW_BRANCHES,
    LW_DIVERGENT_BRANCHES,
    LW_BARRIERS,
    LW_SHARED_REQUESTS,
    LW_BANK_CONFLICTS,
    LW_GLOBAL_REQUESTS,
    LW_GLOBAL_SECTORS,
    LW_TEXTURE_REQUESTS,
    LW_BYTES_LOADED,
    LW_BYTES_RELOADED,
    LW_COUNTER_KINDS
} lw_counter;

typedef struct lw_counts {
    uint64_t of[LW_COUNTER_KINDS];
} lw_counts;

typedef struct lw_line_counts {
    const char *file; /* "" if unknown */
    uint32_t line;
    const char *source; /* or NULL */
    lw_counts counts;
} lw_line_counts;

/* The dispatches of one kernel under the same rules. */
typedef struct lw_kernel_use {
    const char *name, *device;
    uint64_t warp_size, bank_count, bank_bytes, sector_bytes, shared_bytes, shared_limit;
    uint64_t dispatches, threads, warps;
    uint64_t unfinished; /* dispatches that stopped early, and are counted that far */
} lw_kernel_use;

/* Zero is empty. It owns its strings. */
typedef struct lw_counters {
    LW_ARRAY(lw_line_counts) lines; /* by file, then line */
    LW_ARRAY(lw_kernel_use) kernels;
} lw_counters;

void lw_counters_add_line(lw_counters *counters, const lw_line_counts *line);
void lw_counters_add_kernel(lw_counters *counters, const lw_kernel_use *kernel);
void lw_counters_merge(lw_counters *counters, const lw_counters *other);
lw_counts lw_counters_total(const lw_counters *counters);
void lw_counters_free(lw_counters *counters);

/* The members "counters" and "profile" of a JSON report. */
void lw_counters_to_json(const lw_counters *counters, cJSON *root);
void lw_counters_from_json(lw_counters *counters, const cJSON *root);

/* counters_table.c: for a terminal. */
void lw_counters_text(lw_text *out, const lw_counters *counters);

#endif
