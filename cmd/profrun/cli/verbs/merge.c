#include "cli/verbs/merge.h"

#include "cli/conclusion.h"
#include "cli/profile_options.h"
#include "gate/health.h"
#include "store/merge.h"

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Gate gate;
    Conclusion conclusion;
    RunFolder folder = {.lock = -1};
    Error error;
    const char *path = option_text(arguments, OPTION_OUTPUT);
    bool ok = conclusion_open(arena, arguments, stdout, profile_from_option, &profile, &conclusion, &error) &&
              expect_operands(arguments, 1, SIZE_MAX, &error) &&
              (path || FAIL(&error, "merge needs -o DIR, the folder for the result")) &&
              gate_from_arguments(arena, arguments, &profile, &gate, &error) &&
              run_folder_open(arena, &folder, &profile, path, &error) &&
              merge_runs(arena, &folder, arguments->operands, &error);
    run_folder_close(&folder);
    StoredRun merged;
    if (!ok || !stored_run_open(arena, folder.path, &merged, &error))
        return conclude_with_error(&conclusion, &error);
    conclusion.folder = path;
    return conclude(arena, &conclusion, &gate, &merged, health_of(&merged.record).merge_status);
}

const Verb merge_verb = {
    .name = "merge",
    .usage = "-o DIR RUN...",
    .summary = "join the runs of shards or ranks",
    .examples = "profrun merge -o total ranks\n"
                "profrun merge -p ci --baseline perf.json -o all shard-*",
    .options = OPTIONS(OPTION_OUTPUT, OPTION_PROFILE, OPTION_BASELINE, OPTION_SAVE_BASELINE, OPTION_LIMIT,
                       OPTION_ALLOW_NEW, OPTION_SUMMARY, OPTION_FORMAT, OPTION_QUIET),
    .run = run,
};
