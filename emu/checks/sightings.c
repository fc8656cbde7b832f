#include "emu/checks/sightings.h"

static void set_line(uint32_t line[2], const lw_program *program, uint32_t location)
{
    line[0] = program->locations.at[location].file;
    line[1] = program->locations.at[location].line;
}

static lw_tally_key key_of(const lw_program *program, const lw_sighting *sighting)
{
    lw_tally_key key = {.kind = sighting->kind, .variable = sighting->self.variable};
    bool by_origin = lw_is_about_unset(sighting->kind);
    /* An unset value is one bug, however many lines use it. */
    if (by_origin)
        key.variable = sighting->other.variable;
    set_line(key.lines[0], program, by_origin ? sighting->other.location : sighting->self.location);
    /* Each inlined call has a variable of its own. */
    if (key.variable != LW_NONE && program->variables.at[key.variable].role == LW_ROLE_PRIVATE) {
        set_line(key.lines[1], program, program->variables.at[key.variable].location);
        key.variable = key.lines[1][1] ? LW_NONE : key.variable;
    }
    if (sighting->kind != LW_FINDING_RACE)
        return key;
    key.variable = LW_MIN(key.variable, sighting->other.variable);
    set_line(key.lines[1], program, sighting->other.location);
    if (memcmp(key.lines[0], key.lines[1], sizeof key.lines[0]) > 0) {
        set_line(key.lines[0], program, sighting->other.location);
        set_line(key.lines[1], program, sighting->self.location);
    }
    return key;
}

static lw_tally *find(lw_sightings *table, const lw_tally_key *key)
{
    lw_tally *tally = NULL;
    HASH_FIND(hh, table->tallies, key, sizeof *key, tally);
    if (!tally) {
        tally = lw_alloc(1, sizeof *tally);
        tally->key = *key;
        HASH_ADD(hh, table->tallies, key, sizeof *key, tally);
    }
    return tally;
}

lw_tally *lw_tally_of(lw_sightings *table, const lw_program *program, const lw_sighting *sighting)
{
    lw_tally_key key = key_of(program, sighting);
    return find(table, &key);
}

bool lw_is_better_example(const lw_sighting *sighting, const lw_sighting *than)
{
    if (sighting->severity != than->severity)
        return sighting->severity == LW_SEVERITY_ERROR;
    if (sighting->rank != than->rank)
        return sighting->rank > than->rank;
    return sighting->self.group < than->self.group;
}

void lw_merge_sightings(lw_sightings *into, lw_sightings *from)
{
    for (const lw_tally *tally = from->tallies; tally; tally = tally->hh.next) {
        lw_tally *sum = find(into, &tally->key);
        if (!sum->count || lw_is_better_example(&tally->example, &sum->example)) {
            sum->example = tally->example;
            sum->phase = tally->phase;
            sum->sequence = tally->sequence;
            sum->knock_on = tally->knock_on;
        }
        sum->count += tally->count;
        sum->group_count += tally->group_count;
    }
    lw_clear_sightings(from);
}

void lw_clear_sightings(lw_sightings *table)
{
    lw_tally *tally = table->tallies;
    HASH_CLEAR(hh, table->tallies);
    for (lw_tally *next; tally; tally = next) {
        next = tally->hh.next;
        free(tally->steered.at);
        free(tally);
    }
}

bool lw_follows_from_divergence(const lw_sighting *sighting)
{
    if (sighting->kind == LW_FINDING_RACE)
        return sighting->self.group == sighting->other.group;
    return sighting->kind == LW_FINDING_UNINITIALIZED && sighting->unset.from_memory;
}
