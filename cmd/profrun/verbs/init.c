/* Surveys one run, and prints a profile whose regions are the program's main phases. */
#include <sys/wait.h>

#include "base/files.h"
#include "base/json.h"
#include "base/unicode.h"
#include "costs/summary.h"
#include "symbols/demangle.h"
#include "verbs/measure.h"

enum { MOST_PHASES = 8, DEEPEST_DESCENT = 12 };
/* Of what the function that holds the phases costs. */
static const double SMALLEST_PHASE = 0.0001, SMALLEST_INNER_PHASE = 0.02, DOMINANT_SHARE = 0.8;

typedef struct {
    const Item *item;
    Count cost;
} Phase;
typedef VECTOR(Phase) Phases;

static int compare_phases(const void *a, const void *b)
{
    return ORDER(((const Phase *)b)->cost, ((const Phase *)a)->cost);
}

static bool is_own(const Setup *setup, const Item *item)
{
    static const char *const runtimes[] = {"std::", "core::", "alloc::",   "<",    "rt.",
                                           "_d_",   "__",     "_gfortran", "_dl_", "(below"};
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (starts_with(without_return_type(item->name), runtimes[i]))
            return false;
    EACH (object, setup->program.objects)
        if (equal((*object)->path, item->object))
            return (*object)->is_executable || !object_is_system(*object) || setup->program.executable->is_stripped;
    return false;
}

/* What a function calls, looking through the language's runtime and through functions without names. */
static void add_callees(Arena *arena, const Setup *setup, const Summary *summary, const Item *caller, bool *seen,
                        Phases *phases)
{
    for (uint32_t i = caller->first_edge; i < caller->first_edge + caller->edge_count; i++) {
        const Edge *edge = &summary->edges.items[i];
        const Item *callee = &summary->items.items[edge->callee];
        if (seen[edge->callee])
            continue;
        seen[edge->callee] = true;
        bool is_system = strstr(callee->object, "/libc.so") || strstr(callee->object, "/ld-") ||
                         strstr(callee->object, "/libstdc++") || strstr(callee->object, "/libm.so");
        if (is_own(setup, callee) && !is_unnamed(callee->name) && !is_system)
            PUSH(arena, *phases, (Phase){callee, callee->inclusive[0]});
        else
            add_callees(arena, setup, summary, callee, seen, phases);
    }
}

static Phases phases_under(Arena *arena, const Setup *setup, const Summary *summary, const Item *holder, bool *seen)
{
    Phases phases = {0};
    add_callees(arena, setup, summary, holder, seen, &phases);
    SORT(phases, compare_phases);
    while (phases.count > 0 &&
           (double)phases.items[phases.count - 1].cost < SMALLEST_PHASE * (double)holder->inclusive[0])
        phases.count--;
    phases.count = MIN(phases.count, MOST_PHASES);
    return phases;
}

static const Item *starting_point(const Summary *summary)
{
    const Item *start = NULL;
    EACH (item, summary->items) {
        if (equal(item->name, "main"))
            return item;
        start = !start || item->inclusive[0] > start->inclusive[0] ? item : start;
    }
    return start;
}

/* Goes down from main for as long as one call holds most of the cost. A function that merely wraps the
 * rest is no phase itself. */
static Phases find_phases(Arena *arena, const Setup *setup, const Summary *summary)
{
    const Item *holder = starting_point(summary);
    bool *seen = NEW(arena, bool, summary->items.count);
    Phases phases = {0};
    for (int depth = 0; holder && depth < DEEPEST_DESCENT; depth++) {
        Phases inner = phases_under(arena, setup, summary, holder, seen);
        if (inner.count == 0)
            break;
        phases.count -= phases.count == 1;
        EACH (phase, inner)
            if (phases.count < 2 || (double)phase->cost > SMALLEST_INNER_PHASE * (double)holder->inclusive[0] ||
                depth == 0)
                PUSH(arena, phases, *phase);
        const Phase *dearest = &inner.items[0];
        bool dominates =
            dearest->item->calls == 1 && (double)dearest->cost > DOMINANT_SHARE * (double)holder->inclusive[0];
        holder = dominates ? dearest->item : NULL;
    }
    SORT(phases, compare_phases);
    phases.count = MIN(phases.count, MOST_PHASES);
    return phases;
}

/* JSON's strings are YAML's too. */
static const char *quoted(Arena *arena, const char *text)
{
    json_t *string = json_text(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY);
    const char *result = copy(arena, dumped ? dumped : "\"\"");
    free(dumped);
    json_decref(string);
    return result;
}

static void print_phase(Arena *arena, const Setup *setup, const Phase *phase, Count total, Strings *used)
{
    Signature signature = signature_parse(arena, without_return_type(stable_name(arena, phase->item->name)));
    const char *function = signature_path(arena, &signature, 0);
    Entries entries = {0};
    Error ignored;
    if (signature.scopes.count == 0 || strings_contain(*used, function) ||
        !entries_resolve(arena, &setup->program, NULL, (Word){.text = function}, &entries, &ignored))
        return;
    const char *name = safe_file_name(arena, signature.scopes.items[signature.scopes.count - 1].name);
    while (strings_contain(*used, format(arena, "region %s", name)))
        name = format(arena, "%s_", name);
    printf("%s  %s: %s  # %.3g%% of the run, %s\n", used->count ? "" : "regions:\n", quoted(arena, name),
           quoted(arena, function), percent_of((double)phase->cost, (double)total),
           counted(arena, phase->item->calls, "call"));
    PUSH(arena, *used, function);
    PUSH(arena, *used, format(arena, "region %s", name));
}

static void print_profile(Arena *arena, const Arguments *arguments, const Setup *setup, const Costs *costs)
{
    Summary summary = summarise(arena, costs, BY_FUNCTION);
    Phases phases = find_phases(arena, setup, &summary);
    Strings command = {0}, used = {0};
    EACH (word, arguments->operands)
        PUSH(arena, command, quoted(arena, *word));
    printf(
        "# A starter profile, from one run of %s instructions. See profrun-profile(5).\nformat: %d\ncommand: [%s]\n\n"
        "# The main phases. Keep those that matter; `profrun list` shows the other functions.\n",
        with_commas(arena, costs->totals[0]), PROFILE_FORMAT, join(arena, command, ", "));
    EACH (phase, phases)
        print_phase(arena, setup, phase, costs->totals[0], &used);
    if (used.count == 0)
        puts("# None was found: is the program stripped? With no regions, all of it is measured.");
    puts(
        "\n# stacks: 32                # true stacks, for flame graphs\n# events: [cache, branches] # beyond "
        "instructions\n"
        "# reproducible: yes         # the same counts on every run\n# limits: {Ir: +2%}         # against --baseline");
}

int verb_init(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Setup setup = {0};
    Measurement measurement = {0};
    Error error;
    bool ok =
        expect_operands(arguments, 1, SIZE_MAX, &error) && profile_from_arguments(arena, arguments, &profile, &error);
    if (ok) {
        profile.start = START_YES;
        profile_set_region(arena, &profile, (Region){.name.text = profile.name});
        ok = setup_resolve(arena, arguments, &profile, NULL, &setup, &error) && setup_plan(&setup, &error) &&
             (setup.program.executable ||
              FAIL(&error, "%s is a script; survey the real program that it runs", setup.program.name));
    }
    /* Standard output is for the profile alone. */
    setup.job.launch.output_to_stderr = setup.job.launch.shows_clock = true;
    ok = ok && measure_unstored(&setup, &measurement, &error);
    if (ok)
        print_profile(arena, arguments, &setup, &measurement.regions.items[0].tally.costs);
    int status = ok ? measurement_status(&measurement) : complain(arguments, &error);
    if (ok && status != 0)
        warn(arguments, "the program did not end well, so the survey may be partial");
    measurement_release(&measurement);
    setup_close(&setup);
    return status;
}
