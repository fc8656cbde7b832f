#include "emu/options/reports.h"

#include "emu/base/file.h"
#include "emu/report/counters.h"
#include "emu/report/report.h"
#include "emu/viewer/page.h"

typedef struct report_format {
    const char *ending;
    void (*write)(lw_text *out, const lw_report *report, const lw_write_options *options);
} report_format;

static const report_format formats[] = {
    {".json", lw_report_json}, {".sarif", lw_report_sarif}, {".xml", lw_report_junit},
    {".html", lw_report_html}, {".txt", lw_report_text},
};

static const report_format *format_of(const char *path, char **error)
{
    for (size_t i = 0; i < LW_COUNT(formats); i++)
        if (lw_has_ending(path, formats[i].ending))
            return &formats[i];
    lw_text endings = {0};
    for (size_t i = 0; i < LW_COUNT(formats); i++)
        lw_text_printf(&endings, "%s%s", i ? ", " : "", formats[i].ending);
    lw_fail(error, "%s: a report's name must end in one of %s", path, endings.bytes);
    free(endings.bytes);
    return NULL;
}

bool lw_report_save(const lw_report *report, const char *path, const lw_write_options *options,
                    char **error)
{
    const report_format *format = format_of(path, error);
    if (!format)
        return false;
    lw_write_options plain = *options;
    plain.colour = false;
    lw_text text = {0};
    format->write(&text, report, &plain);
    bool saved = lw_replace_file(path, text.bytes, text.length, error);
    free(text.bytes);
    return saved;
}

bool lw_report_to_file(const lw_report *report, const char *path, char **error)
{
    return lw_report_save(report, path, &(lw_write_options){0}, error);
}

static bool wants_page(const lw_options *options)
{
    LW_EACH(path, options->reports)
        if (lw_has_ending(*path, ".html"))
            return true;
    return false;
}

lw_report *lw_options_create_report(const lw_options *options, char **error)
{
    lw_report *report = lw_report_create();
    bool valid = !options->focus.axes || wants_page(options) ||
                 lw_fail(error, "--focus needs --report FILE.html");
    if (options->profile)
        lw_report_add_counters(report, &(lw_counters){0});
    LW_EACH(path, options->reports)
        valid = valid && format_of(*path, error) && lw_check_replaceable(*path, error);
    LW_EACH(path, options->suppressions)
        valid = valid && lw_report_suppress(report, *path, error);
    if (valid)
        return report;
    lw_report_free(report);
    return NULL;
}

lw_watch lw_options_watch(const lw_options *options, lw_report *counted, lw_report *shown)
{
    const uint64_t *focus = options->focus.size;
    return (lw_watch){.counted = options->profile ? counted : NULL,
                      .shown = wants_page(options) ? shown : NULL,
                      .has_focus = options->focus.axes != 0,
                      .focus = {focus[0], focus[1], focus[2]}};
}
