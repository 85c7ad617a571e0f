/* The verbs. Help and completions are made from this table. */
#include <errno.h>

#include "base/version.h"
#include "launch/signals.h"
#include "verbs/verb.h"

#define OPTIONS(...) ((const OptionId[]){__VA_ARGS__, OPTION_COLOR, OPTION_HELP, OPTION_END})
#define CHOOSING OPTION_PROFILE, OPTION_FUNCTION, OPTION_REGION, OPTION_INSTR_ATSTART, OPTION_ENGINE, OPTION_CASE

const Verb verbs[] = {
    {"run", "[-p PROFILE] [OPTION...] [--] [PROGRAM [ARG...]]",
     "run the program once, and keep a file for each region (the default)",
     "profrun -p hot.yaml ./app input.txt\nprofrun -f parse_file ./app\nprofrun -p ci --baseline perf.json -j 2",
     OPTIONS(CHOOSING, OPTION_OUTPUT, OPTION_DRY_RUN, OPTION_TIMEOUT, OPTION_BASELINE, OPTION_SAVE_BASELINE,
             OPTION_JOBS, OPTION_SHARD, OPTION_REPEAT, OPTION_FORMAT, OPTION_QUIET, OPTION_VERBOSE, OPTION_VERSION),
     true, verb_run},
    {"check", "-p PROFILE [PROGRAM]", "validate a profile, and show what each name resolves to",
     "profrun check -p hot.yaml ./app\nprofrun check -f 'Db::*' ./app",
     OPTIONS(CHOOSING, OPTION_FORMAT, OPTION_QUIET, OPTION_VERBOSE), true, verb_check},
    {"list", "PROGRAM [PATTERN]", "list the functions that can be regions",
     "profrun list ./app\nprofrun list ./app 'lookup_*'", OPTIONS(OPTION_FORMAT), false, verb_list},
    {"init", "PROGRAM [ARG...]", "survey one run, and print a starter profile",
     "profrun init ./app input.txt > hot.yaml", OPTIONS(OPTION_TIMEOUT), true, verb_init},
    {"report", "[RUN|FILE...]", "print tables of cost",
     "profrun report\nprofrun report --sort inclusive --hide 'std::*' -r query\nprofrun report --callers malloc "
     "callgrind.out.1234",
     OPTIONS(OPTION_PROFILE, OPTION_REGION, OPTION_BY, OPTION_SORT, OPTION_EVENT, OPTION_THRESHOLD, OPTION_TOP,
             OPTION_HIDE, OPTION_CALLERS, OPTION_CALLEES, OPTION_TREE, OPTION_FORMAT, OPTION_QUIET),
     false, verb_report},
    {"annotate", "[RUN|FILE] [FUNCTION]", "print source with the cost of each line",
     "profrun annotate parse_file\nprofrun annotate --source-map /build=. profrun.out/hot/latest",
     OPTIONS(OPTION_PROFILE, OPTION_REGION, OPTION_EVENT, OPTION_THRESHOLD, OPTION_SOURCE_MAP, OPTION_CONTEXT,
             OPTION_FORMAT, OPTION_QUIET),
     false, verb_annotate},
    {"export", "--format F [RUN|FILE]", "write html, svg, folded, speedscope, dot, bencher or github",
     "profrun export --format html > report.html\nprofrun export --format svg -r query -o flame.svg",
     OPTIONS(OPTION_FORMAT, OPTION_OUTPUT, OPTION_PROFILE, OPTION_REGION, OPTION_EVENT, OPTION_THRESHOLD, OPTION_HIDE,
             OPTION_SOURCE_MAP, OPTION_QUIET),
     false, verb_export},
    {"diff", "OLD [NEW]", "show what changed, down to function and line",
     "profrun diff perf.json\nprofrun diff --format markdown before after\nprofrun diff --format html before after > "
     "diff.html",
     OPTIONS(OPTION_FORMAT, OPTION_OUTPUT, OPTION_PROFILE, OPTION_REGION, OPTION_EVENT, OPTION_TOP, OPTION_SOURCE_MAP,
             OPTION_QUIET),
     false, verb_diff},
    {"merge", "-o DIR RUN...", "join the runs of shards or ranks",
     "profrun merge -o total ranks\nprofrun merge -p ci --baseline perf.json -o all shard-*",
     OPTIONS(OPTION_OUTPUT, OPTION_PROFILE, OPTION_BASELINE, OPTION_SAVE_BASELINE, OPTION_FORMAT, OPTION_QUIET), false,
     verb_merge},
    {"ctl", "start|stop|dump [LABEL]|zero|status [RUN]", "steer a program that is running",
     "profrun ctl start\nprofrun ctl dump under-load\nprofrun ctl stop --pid 4242 out",
     OPTIONS(OPTION_PROFILE, OPTION_OUTPUT, OPTION_PID, OPTION_TIMEOUT, OPTION_QUIET), false, verb_ctl},
    {0},
};

static int dispatch(Arena *arena, Strings words)
{
    if (words.count && equal(words.items[0], "--complete"))
        return complete(arena, (Strings){words.items + 1, words.count - 1, 0});
    Arguments arguments;
    Error error;
    if (!arguments_parse(arena, words, &arguments, &error))
        return complain(&arguments, &error);
    if (option_given(&arguments, OPTION_VERSION))
        return puts("profrun " PROFRUN_VERSION) < 0;
    if (option_given(&arguments, OPTION_HELP) || words.count == 0) {
        print_help(words.count ? stdout : stderr, arguments.names_verb ? arguments.verb : NULL);
        return words.count ? 0 : STATUS_FAILED;
    }
    return arguments.verb->run(arena, &arguments);
}

int main(int argc, char **argv)
{
    signals_remember();
    Arena arena = {0};
    int status = dispatch(&arena, (Strings){(const char **)argv + 1, (size_t)MAX(argc - 1, 0), 0});
    arena_release(&arena);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == 0) {
        fprintf(stderr, "profrun: cannot write the output: %s\n", strerror(errno));
        return STATUS_FAILED;
    }
    if (status < 0)
        signal_self(-status);
    return status < 0 ? 128 - status : status;
}
