#include "cli/verbs/history.h"

#include "cli/console.h"
#include "cli/destination.h"
#include "cli/job_options.h"
#include "cli/outputs.h"
#include "cli/profile_options.h"
#include "render/export/html/history_page.h"
#include "render/tables/formats.h"
#include "run/history/history.h"

enum { DEFAULT_TOP = 15 };

static Strings format_names(Arena *arena)
{
    Strings names = table_format_names(arena);
    PUSH(arena, names, "html");
    return names;
}

/* `table` is NULL for HTML. */
static bool print(Arena *arena, const Arguments *arguments, const TableFormat *table, const History *history,
                  size_t top, Error *error)
{
    Destination destination;
    if (!destination_open(arena, option_text(arguments, OPTION_OUTPUT), &destination, error))
        return false;
    if (table) {
        Page page = page_for(destination.stream, table);
        table->history(&page, history, top);
    } else {
        history_page_write(history, destination.stream);
    }
    if (table && !table->has_notes)
        warn_of_each(history->warnings);
    return destination_close(&destination, error);
}

static int run(Arena *arena, const Arguments *arguments)
{
    Error error;
    if (!expect_operands(arguments, 1, SIZE_MAX, &error))
        return complain(&error);
    /* The code below treats the operands as the command to run, so the range is removed from them. */
    Arguments rest = *arguments;
    rest.operands = (Strings){arguments->operands.items + 1, arguments->operands.count - 1, 0};
    HistoryOptions asked = {operand(arguments, 0), option_text(arguments, OPTION_EVENT), -1};
    Profile profile;
    RunOptions measuring;
    History history;
    size_t format = 0;
    int64_t top = DEFAULT_TOP;
    if (!option_choice(arguments, OPTION_FORMAT, format_names(arena), &format, &error) ||
        !option_percent(arguments, OPTION_STEP, &asked.step, &error) ||
        !option_number(arguments, OPTION_TOP, 0, &top, &error) ||
        !profile_from_arguments(arena, &rest, &profile, &error) ||
        !run_options_from(arena, &rest, &profile, &measuring, &error) ||
        !option_number(arguments, OPTION_JOBS, 1, &measuring.jobs, &error) ||
        !output_check(arguments, OPTION_OUTPUT, command_files(arena, &rest, &profile), &error) ||
        !history_run(arena, asked, &profile, &measuring, &history, &error) ||
        !print(arena, arguments, table_formats[format], &history, top ? (size_t)top : SIZE_MAX, &error))
        return complain(&error);
    return 0;
}

const Verb history_verb = {
    .name = "history",
    .usage = "[-p PROFILE] [OPTION...] RANGE [-- PROGRAM [ARG...]]",
    .summary = "measure a range of commits, and find those that moved a region",
    .examples = "profrun history -p ci v1.0..main\n"
                "profrun history -p ci --step 1% -j 4 --format html -o history.html v1.0..main\n"
                "profrun history -f parse --build make HEAD~50.. -- ./app input.txt",
    .options = OPTIONS(JOB_OPTIONS, OPTION_STEP, OPTION_BUILD, OPTION_LIMIT, OPTION_EVENT, OPTION_JOBS, OPTION_TIMEOUT,
                       OPTION_FORMAT, OPTION_OUTPUT, OPTION_TOP, OPTION_QUIET),
    .format_names = format_names,
    .run = run,
};
