#include "cli/verbs/export.h"

#include "cli/console.h"
#include "cli/exporting.h"
#include "cli/run_operand.h"
#include "render/export/exporters.h"

static Strings format_names(Arena *arena)
{
    return exporter_names(arena, false);
}

static int run(Arena *arena, const Arguments *arguments)
{
    StoredRun stored;
    Export export = {.arena = arena, .run = &stored, .threshold = -1};
    Error error;
    Strings names = format_names(arena);
    size_t chosen = 0;
    bool ok = expect_operands(arguments, 0, 1, &error) &&
              (option_given(arguments, OPTION_FORMAT) ||
               FAIL(&error, "export needs --format, with one of: %s", join(arena, names, " "))) &&
              option_choice(arguments, OPTION_FORMAT, names, &chosen, &error) &&
              option_percent(arguments, OPTION_THRESHOLD, &export.threshold, &error) &&
              open_run(arena, arguments, operand(arguments, 0), &stored, &error);
    const ExportFormat *exporter = exporter_find(*AT(names, chosen));
    if (!ok || !export_run(arguments, exporter, &export, &error))
        return complain(&error);
    warn_of_run(arguments, &stored, !exporter->shows_caveats);
    return 0;
}

const Verb export_verb = {
    .name = "export",
    .usage = "--format F [RUN|FILE]",
    .summary = "write html, svg, folded, speedscope, dot, bencher or github",
    .examples = "profrun export --format html > report.html\n"
                "profrun export --format svg -r query -o flame.svg",
    .options = OPTIONS(OPTION_FORMAT, OPTION_OUTPUT, OPTION_PROFILE, OPTION_REGION, OPTION_EVENT, OPTION_THRESHOLD,
                       OPTION_BY, OPTION_HIDE, OPTION_SOURCE_MAP, OPTION_QUIET),
    .format_names = format_names,
    .run = run,
};
