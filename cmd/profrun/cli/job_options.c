#include "cli/job_options.h"

#include "base/spelling.h"
#include "cli/console.h"

static bool read_shard(const char *text, Ordinal *shard, Error *error)
{
    if (!text)
        return true;
    SCRATCH(arena);
    Strings halves = split(&arena, text, '/');
    shard->is_set = true;
    return (halves.count == 2 && parse_integer(halves.items[0], &shard->index) &&
            parse_integer(halves.items[1], &shard->size) && shard->index >= 1 && shard->index <= shard->size) ||
           FAIL(error, "--shard takes I/N, with I from 1 to N, not '%s'", text);
}

/* A program that is not found may really be a verb that was misspelt, or was not the first argument. */
static const char *verb_hint(Arena *arena, const Arguments *arguments)
{
    Spelling spelling = {.wanted = operand(arguments, 0)};
    if (arguments->names_verb || !spelling.wanted)
        return NULL;
    for (const Verb *const *verb = arguments->all_verbs; *verb; verb++)
        spelling_offer(&spelling, (*verb)->name);
    return spelling.best ? format(arena, "\n  if you meant the verb '%s', it must be the first argument", spelling.best)
                         : NULL;
}

bool run_options_from(Arena *arena, const Arguments *arguments, const Profile *profile, RunOptions *run, Error *error)
{
    *run = (RunOptions){.command = arguments->operands,
                        .not_found_hint = verb_hint(arena, arguments),
                        .folder = option_text(arguments, OPTION_OUTPUT),
                        .cases = arguments->values[OPTION_CASE],
                        .is_selection = option_given(arguments, OPTION_REGION) ||
                                        option_given(arguments, OPTION_CASE) || profile->omits_test_regions,
                        .is_quiet = option_given(arguments, OPTION_QUIET),
                        .is_verbose = option_given(arguments, OPTION_VERBOSE),
                        .say = say,
                        .complain = complain};
    run->is_brief = !run->is_verbose && (profile_has_limits(profile) || option_given(arguments, OPTION_BASELINE) ||
                                         option_given(arguments, OPTION_AGAINST));
    return read_shard(option_text(arguments, OPTION_SHARD), &run->shard, error) &&
           option_number(arguments, OPTION_REPEAT, 1, &run->repeat, error) &&
           ((profile->cases.count == 0 && !profile->harness.text) ||
            option_number(arguments, OPTION_JOBS, 1, &run->jobs, error));
}
