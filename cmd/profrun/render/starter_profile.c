#include "render/starter_profile.h"

#include "analysis/phases.h"
#include "analysis/source.h"
#include "base/files.h"
#include "base/json.h"
#include "symbols/copies.h"
#include "symbols/demangle.h"
#include "symbols/entries.h"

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

static void print_phase(Arena *arena, FILE *out, const Program *program, const Phase *phase, Count total, Strings *used)
{
    Signature signature = signature_parse(arena, without_return_type(stable_name(arena, phase->item->name)));
    const char *function = signature_path(arena, &signature, 0);
    Entries entries = {0};
    Error ignored;
    CopyFinder finder = {arena, program, .names = {&function, 1, 1}};
    NameLookup lookup = {.name.text = function, .needs_calls = "a region"};
    if (phase->item->has_copies && signature.scopes.count)
        lookup.of_copies = copies_best_match(copies_find(&finder, NULL, function));
    if (signature.scopes.count == 0 || strings_contain(*used, function) ||
        !entries_resolve(arena, program, &lookup, &entries, &ignored))
        return;
    /* A destructor or an operator says little without its class. */
    const Scope *last = AT(signature.scopes, signature.scopes.count - 1);
    const char *name = last->is_operator || !is_word(*last->name) ? function : last->name;
    if (strings_contain(*used, format(arena, "region %s", name)))
        name = function;
    if (strings_contain(*used, format(arena, "region %s", name)))
        name = format(arena, "::%s", function);
    fprintf(out, "%s  %s: %s  # %.3g%% of the run, %s\n", used->count ? "" : "regions:\n", quoted(arena, name),
            quoted(arena, function), percent_of((double)phase->cost, (double)total),
            phase->item->has_copies ? "inlined" : counted(arena, phase->item->calls, "call"));
    PUSH(arena, *used, function);
    PUSH(arena, *used, format(arena, "region %s", name));
}

void starter_profile_print(Arena *arena, FILE *out, const Program *program, Strings words, const Costs *costs)
{
    Costs source = {0};
    costs_by_source(costs, &source);
    Summary summary = summarise(arena, &source, BY_FUNCTION);
    Phases phases = find_phases(arena, program, &summary);
    Strings command = {0}, used = {0};
    EACH (word, words)
        PUSH(arena, command, quoted(arena, *word));
    fprintf(
        out,
        "# A starter profile, from one run of %s instructions. See profrun-profile(5).\nformat: %d\ncommand: [%s]\n\n"
        "# The main phases. Keep those that matter; `profrun list` shows the other functions.\n",
        with_commas(arena, costs->totals[0]), PROFILE_FORMAT, join(arena, command, ", "));
    EACH (phase, phases)
        print_phase(arena, out, program, phase, costs->totals[0], &used);
    if (used.count == 0)
        fputs("# None was found: is the program stripped? With no regions, all of it is measured.\n", out);
    fputs("\n# stacks: 32                # true stacks, for flame graphs\n# events: [cache, branches] # beyond "
          "instructions\n"
          "# reproducible: yes         # the same counts on every run\n# limits: {Ir: +2%}         # against "
          "--baseline\n",
          out);
    costs_release(&source);
}
