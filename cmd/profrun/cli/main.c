/* Parses the command line and runs the verb. profrun then exits with the verb's status, or kills itself with the signal
 * that the verb returned. */
#include <errno.h>

#include "base/version.h"
#include "cli/complete.h"
#include "cli/conclusion.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/verbs/accept.h"
#include "cli/verbs/annotate.h"
#include "cli/verbs/check.h"
#include "cli/verbs/ctl.h"
#include "cli/verbs/diff.h"
#include "cli/verbs/export.h"
#include "cli/verbs/history.h"
#include "cli/verbs/init.h"
#include "cli/verbs/list.h"
#include "cli/verbs/merge.h"
#include "cli/verbs/report.h"
#include "cli/verbs/run.h"
#include "launch/signals.h"
#include "run/runners/stand_in.h"

/* The first is the default. */
static const Verb *const verbs[] = {&run_verb,      &check_verb,  &list_verb, &init_verb,    &report_verb,
                                    &annotate_verb, &export_verb, &diff_verb, &history_verb, &accept_verb,
                                    &merge_verb,    &ctl_verb,    NULL};

static int dispatch(Arena *arena, Strings words)
{
    if (words.count && equal(words.items[0], "--complete"))
        return complete(arena, verbs, (Strings){words.items + 1, words.count - 1, 0});
    if (words.count > 1 && equal(words.items[0], STAND_IN_OPTION))
        return stand_in_for_test(arena, (Strings){words.items + 1, words.count - 1, 0});
    Arguments arguments;
    Error error;
    bool is_parsed = arguments_parse(arena, verbs, words, &arguments, &error);
    console_set_color(option_text(&arguments, OPTION_COLOR));
    if (!is_parsed)
        return conclude_with_bad_usage(words, &error);
    if (option_given(&arguments, OPTION_VERSION)) {
        puts("profrun " PROFRUN_VERSION);
        return 0;
    }
    if (option_given(&arguments, OPTION_HELP) || words.count == 0) {
        print_help(words.count ? stdout : stderr, &arguments);
        return words.count ? 0 : STATUS_FAILED;
    }
    return arguments.verb->run(arena, &arguments);
}

int main(int argc, char **argv)
{
    signals_remember();
    /* Otherwise libdwfl and valgrind would query a debuginfod server, which can delay the start by minutes. */
    unsetenv("DEBUGINFOD_URLS");
    Arena arena = {0};
    int status = dispatch(&arena, (Strings){(const char **)argv + 1, (size_t)MAX(argc - 1, 0), 0});
    arena_release(&arena);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == 0) {
        fprintf(stderr, "profrun: cannot write the output: %s\n", strerror(errno));
        return STATUS_FAILED;
    }
    if (status < 0)
        signal_self(-status);
    return status < 0 ? STATUS_SIGNAL_BASE - status : status;
}
