/* The report that the options ask for, and its files. */
#ifndef LW_EMU_OPTIONS_REPORTS_H
#define LW_EMU_OPTIONS_REPORTS_H

#include "emu/options/options.h"
#include "emu/report/write.h"
#include "emu/viewer/watch.h"

/* An empty report with the rules of --suppress. Fails if a --report could not be written. */
lw_report *lw_options_create_report(const lw_options *options, char **error);

/* Gives `counted` the counters of --profile and `shown` the scenes of an HTML report. */
lw_watch lw_options_watch(const lw_options *options, lw_report *counted, lw_report *shown);

/* In the format that the path's ending names. */
bool lw_report_save(const lw_report *report, const char *path, const lw_write_options *options,
                    char **error);

#endif
