/* Whatever the reader accepts must survive every stage after it, and read back the same once written. */
#include "analysis/hide.h"
#include "analysis/inferred_stacks.h"
#include "analysis/inlined_stacks.h"
#include "analysis/source.h"
#include "analysis/stacks.h"
#include "analysis/true_stacks.h"
#include "format/load.h"
#include "format/writer.h"
#include "fuzz.h"
#include "gate/diff.h"

static bool begins_with_h(const void *self, Name function)
{
    (void)self;
    return *function == 'h';
}

static void check_round_trip(const Costs *costs)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    costs_write(costs, &(Heading){"fuzz", "all", .calls = UNKNOWN_CALLS}, out);
    fclose(out);
    Costs again = {0};
    Error error;
    /* With negative costs, a sum in another order may overflow on the way. */
    bool loaded = costs_load(as_file(text, size), KEEP_LINES, &again, &error);
    REQUIRE(loaded ? memcmp(again.totals, costs->totals, sizeof again.totals) == 0
                   : strstr(error.message, "overflow") != NULL);
    costs_release(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCRATCH(arena);
    Costs costs = {0};
    Error error;
    if (costs_load(as_file(data, size), KEEP_LINES | KEEP_STACKS, &costs, &error)) {
        Summary summary = summarise(&arena, &costs, BY_FUNCTION);
        const Metric *metric = metrics_for(&arena, &costs.events).items;
        Stacks stacks =
            costs.stack_depth ? true_stacks(&arena, &costs, metric) : inferred_stacks(&arena, &summary, metric);
        stacks_with_inlined(&arena, &stacks, &costs, metric);
        outline_own_functions(&arena, &costs, (OwnOptions){&(OwnCode){.paths.count = 0}, .trusted = COUNTS_ALL});
        Costs source = {0};
        costs_by_source(&costs, &source);
        REQUIRE(source.overflowed || memcmp(source.totals, costs.totals, sizeof costs.totals) == 0);
        outline_functions(&arena, &source, BY_FUNCTION, true);
        costs_release(&source);
        Result result = {"all", .events = costs.events,
                         .outline.functions = outline_functions(&arena, &costs, BY_FUNCTION, false)};
        RegionChange change;
        REQUIRE(diff_region(&arena, &result, &result, NULL, &change, &error) && change.functions.count == 0);
        check_round_trip(&costs);
        costs_hide(&costs, (NameFilter){begins_with_h, NULL});
    }
    costs_release(&costs);
    return 0;
}
