/* Runs the machine with the checks that a dispatch asks for, and reports what they find. */
#ifndef LW_EMU_CHECKS_CHECKED_RUN_H
#define LW_EMU_CHECKS_CHECKED_RUN_H

#include "emu/kernel/bind.h"
#include "emu/machine/observer.h"

typedef struct lw_checked_run {
    lw_kernel *kernel;
    const lw_run_options *options;
    const lw_device *device;
    lw_observer *extra; /* or NULL */
    lw_report *report;
    uint64_t dispatch; /* its number in the report */
    lw_bound bound;
    lw_target target; /* but for what the checks need */
    lw_run run;       /* but for its plan, layout and observers */
} lw_checked_run;

lw_outcome lw_run_checked(lw_checked_run *job, char **error);

/* ending.c: reports a hang, or explains why the dispatch failed. */
lw_outcome lw_report_ending(const lw_checked_run *job, const lw_run_result *result, char **error);

/* probe.c: an observer that answers the options' write probe. */
typedef struct lw_probe_observer {
    lw_observer observer;
    lw_write_probe *probe;
} lw_probe_observer;
lw_probe_observer lw_observe_probe(lw_write_probe *probe);

#endif
