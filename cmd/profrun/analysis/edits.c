#include "analysis/edits.h"

#include <math.h>

typedef struct {
    const SourceText *text;
    uint64_t number;
    Edit edit;
    VECTOR(Count) old_costs;
    VECTOR(const LinePair *) new_lines;
} Group;

static void add_led_to(Arena *arena, LedTo *sum, const LedTo *part)
{
    sum->is_partial |= part->is_partial;
    EACH (called, part->functions) {
        LibraryCalls *known = NULL;
        EACH (other, sum->functions)
            known = other->function == called->function ? other : known;
        if (known)
            known->calls = count_sum(known->calls, called->calls);
        else
            PUSH(arena, sum->functions, *called);
    }
}

/* How far a new line's cost is from explaining the edit's growth, either as an added line or as the replacement of any
 * old one. A line that costs exactly what an old one did was probably only reworded, so it gets a penalty. */
static double misfit_of(const Group *group, Count cost)
{
    double growth = (double)group->edit.new_cost - (double)group->edit.old_cost, misfit = fabs((double)cost - growth);
    bool is_reworded = false;
    EACH (old, group->old_costs) {
        misfit = fmin(misfit, fabs((double)cost - (double)*old - growth));
        is_reworded |= *old == cost;
    }
    return misfit + (is_reworded ? growth / 2 : 0);
}

Edits edits_that_grew(Arena *arena, LinePairs lines, CostOfLine *cost_of, const void *old_side, const void *new_side)
{
    Table groups = {.key_size = offsetof(Group, edit), .row_size = sizeof(Group)};
    const SourceText *text = NULL;
    EACH (pair, lines.pairs) {
        /* A file's deleted lines come after its new ones, so they take the text of the last new line. */
        text = pair->new ? pair->new->text : text;
        Group *group = pair->edit ? table_put(arena, &groups, &(Group){.text = text, .number = pair->edit}) : NULL;
        if (group && pair->old) {
            PUSH(arena, group->old_costs, cost_of(old_side, pair->old));
            group->edit.old_cost = count_sum(group->edit.old_cost, cost_of(old_side, pair->old));
            add_led_to(arena, &group->edit.old_led_to, &pair->old->led_to);
        }
        if (group && pair->new) {
            PUSH(arena, group->new_lines, pair);
            group->edit.new_cost = count_sum(group->edit.new_cost, cost_of(new_side, pair->new));
            add_led_to(arena, &group->edit.new_led_to, &pair->new->led_to);
        }
    }
    Edits edits = {0};
    EACH_ROW (Group, group, groups) {
        double best = INFINITY;
        EACH (pair, group->new_lines) {
            double misfit = misfit_of(group, cost_of(new_side, (*pair)->new));
            group->edit.named = misfit < best ? *pair : group->edit.named;
            best = fmin(best, misfit);
        }
        if (group->edit.named && group->edit.new_cost > group->edit.old_cost)
            PUSH(arena, edits, group->edit);
    }
    return edits;
}
