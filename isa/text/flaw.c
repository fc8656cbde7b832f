/* Words what the validator found. */
#include "isa/text/text.h"
#include "isa/validate.h"

static void print_source_line(lw_text *out, const lw_program *program, uint32_t index)
{
    if (index >= program->locations.count)
        return;
    const lw_location *location = &program->locations.at[index];
    if (location->file < program->files.count && program->files.at[location->file].name)
        lw_text_printf(out, "%s:%u: ", program->files.at[location->file].name, location->line);
}

static void print_flaw(lw_text *out, const lw_program *program, lw_flaw flaw)
{
    static const char *const subjects[LW_FLAW_TABLE_COUNT] = {
        "kernel", "location", "type", "variable", "specialisation constant", "instruction"};
    const lw_instr *instr = NULL;
    const lw_variable *variable = NULL;
    uint32_t location = program->location;
    if (flaw.table == LW_FLAW_IN_INSTRUCTION) {
        instr = &program->code.at[flaw.index];
        location = instr->location;
    } else if (flaw.table == LW_FLAW_IN_VARIABLE) {
        variable = &program->variables.at[flaw.index];
        location = variable->location;
    }
    print_source_line(out, program, location);
    lw_text_printf(out, "invalid %s", subjects[flaw.table]);
    if (flaw.table != LW_FLAW_IN_KERNEL)
        lw_text_printf(out, " %u", flaw.index);
    if (variable && variable->name)
        lw_text_printf(out, " '%s'", variable->name);
    lw_text_printf(out, ": %s", flaw.reason);
    if (instr) {
        lw_text_printf(out, "\n    ");
        lw_print_instr(out, program, instr);
    }
}

bool lw_validate(const lw_program *program, char **error)
{
    lw_flaw flaw = lw_find_flaw(program);
    if (!flaw.reason)
        return true;
    lw_text message = {0};
    print_flaw(&message, program, flaw);
    lw_fail(error, "%s", message.bytes);
    free(message.bytes);
    return false;
}
