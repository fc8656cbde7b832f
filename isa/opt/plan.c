/* The order of the passes. */
#include "isa/opt/graph.h"

/* A round can expose more for the next: a pointer kept in a variable, an inner loop gone. */
enum { MOST_ROUNDS = 12 };

static void simplify(lw_graph *graph, lw_rewrite_hook *hook)
{
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        lw_rewrite(graph, hook, NULL);
        if (!graph->branches_folded)
            break;
        lw_refresh_blocks(graph);
    }
    lw_remove_dead(graph);
}

/* Only a pointer to what the host binds can have a second name. */
static lw_value drop_flat(lw_graph *graph, lw_value value, void *context)
{
    (void)context;
    const lw_node *node = lw_node_at(graph, value), *pointer = lw_source_of(graph, node, 0);
    if (node->op != LW_OP_FLAT || pointer->variable == LW_NONE || lw_is_access(pointer->op))
        return 0;
    lw_role role = graph->program->variables.at[pointer->variable].role;
    return role == LW_ROLE_SHARED || role == LW_ROLE_LOCAL ? node->sources[0] : 0;
}

static lw_value settle_undefined(lw_graph *graph, lw_value value, void *context)
{
    (void)context;
    const lw_node *node = lw_node_at(graph, value);
    return node->op == LW_OP_UNDEF ? lw_const(graph, node->width, 0) : 0;
}

static void optimize_structure(lw_graph *graph)
{
    for (unsigned round = 0; round < MOST_ROUNDS && !graph->excess; round++) {
        simplify(graph, NULL);
        if (lw_promote_variables(graph))
            continue;
        lw_merge_blocks(graph);
        simplify(graph, NULL);
        lw_thread_jumps(graph);
        lw_merge_blocks(graph);
        simplify(graph, NULL);
        if (!lw_unroll_loops(graph))
            break;
    }
    lw_trace_pointers(graph);
    simplify(graph, drop_flat);
    if (!graph->target->watched)
        lw_reuse_loads(graph);
}

static void hoist(lw_graph *graph)
{
    if (!graph->target->optimize)
        return;
    lw_hoist(graph);
    simplify(graph, NULL);
}

static void make_steps(lw_graph *graph)
{
    const lw_target *target = graph->target;
    if (target->track_unset || target->track_lanes) {
        lw_trace_pointers(graph);
        lw_track_unset(graph);
    }
    simplify(graph, settle_undefined);
    /* Only now, so that a branch on an unset value has had its check put in. */
    for (unsigned round = 0; target->optimize && !target->free_lanes && round < MOST_ROUNDS &&
                             lw_flatten_branches(graph);
         round++) {
        lw_merge_blocks(graph);
        simplify(graph, NULL);
    }
    hoist(graph);
    lw_trace_pointers(graph);
    lw_find_divergence(graph);
    graph->frozen = true;
    lw_select_addresses(graph);
    lw_remove_dead(graph);
    hoist(graph);
    if (target->optimize) {
        lw_fuse(graph);
        lw_find_unread_nans(graph);
    }
    lw_mark_sharing(graph);
    lw_emit_plan(graph);
}

lw_plan *lw_plan_create(const lw_program *program, const lw_target *target, char **error)
{
    lw_plan *plan = lw_alloc(1, sizeof *plan);
    uint32_t threads = target->group_size[0] * target->group_size[1] * target->group_size[2];
    uint32_t unit = LW_MAX(target->warp_size, LW_ROW_LANES);
    memcpy(&plan->target, target, sizeof *target);
    plan->gang_lanes =
        target->narrow_gangs ? unit : LW_MIN(LW_GANG_LANES, (threads + unit - 1) / unit * unit);
    plan->in_registers = lw_alloc(program->variables.count, sizeof(bool));
    LW_PUSH(plan->origins, (lw_origin){0});

    lw_graph graph = {.program = program, .target = &plan->target, .plan = plan};
    lw_import(&graph);
    if (target->optimize)
        optimize_structure(&graph);
    if (!graph.excess)
        make_steps(&graph);
    lw_graph_destroy(&graph);
    if (!graph.excess)
        return plan;
    lw_fail(error, "%s is too large to run: %s", program->name, graph.excess);
    lw_plan_free(plan);
    return NULL;
}

/* Up to the last member of each struct, since padding may differ. */
bool lw_same_target(const lw_target *a, const lw_target *b)
{
    const size_t first = offsetof(lw_target, group_size);
    return !memcmp(&a->rules, &b->rules, offsetof(lw_rules, wrap_shifts) + 1) &&
           !memcmp((const char *)a + first, (const char *)b + first,
                   offsetof(lw_target, track_memory) + 1 - first);
}

void lw_plan_free(lw_plan *plan)
{
    if (!plan)
        return;
    free(plan->steps.at);
    free(plan->blocks.at);
    free(plan->constants.at);
    free(plan->origins.at);
    free(plan->in_registers);
    free(plan->only_summed);
    free(plan);
}
