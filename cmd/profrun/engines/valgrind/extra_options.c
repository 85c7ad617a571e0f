#include "engines/valgrind/extra_options.h"

#include "engines/measurement.h"

/* The options that profrun sets or relies on, each with the profile's key that does the same job, if there is one. */
static const char *const own_options[][2] = {
    {"--toggle-collect*", "regions"},
    {"--dump-before*", "regions"},
    {"--dump-after*", "regions"},
    {"--zero-before*", "regions"},
    {"--fn-skip*", "exclude"},
    {"--instr-atstart*", "instr-atstart"},
    {"--collect-atstart*", "collect-atstart"},
    {"--separate-callers*", "stacks"},
    {"--separate-threads*", "separate"},
    {"--trace-children=*", "children"},
    {"--callgrind-out-file*", "output"},
    {"--profgrind-*", NULL},
    {"--dhat-out-file*", "output"},
    {"--mode=*", NULL},
    {"--cache-sim*", "events"},
    {"--simulate-cache*", "events"},
    {"--branch-sim*", "events"},
    {"--collect-bus*", "events"},
    {"--collect-systime*", "events"},
    {"--tool*", NULL},
    {"--log-*", NULL},
    {"--vgdb*", NULL},
    {"--demangle*", NULL},
    {"--separate-recs*", NULL},
    {"--skip-direct-rec*", NULL},
    {"--compress-*", NULL},
    {"--combine-dumps*", NULL},
    {"--time-stamp*", NULL},
    {"--child-silent-after-fork*", NULL},
    {"--fn-group*", NULL},
    {"-q", NULL},
    {"--quiet", NULL},
};

/* They size valgrind's tables, find debug information, shape the simulation, or add detail. */
static const char *const safe_options[] = {
    "--max-threads=*",
    "--main-stacksize=*",
    "--max-stackframe=*",
    "--valgrind-stacksize=*",
    "--aspace-minaddr=*",
    "--num-transtab-sectors=*",
    "--avg-transtab-entry-size=*",
    "--smc-check=*",
    "--sim-hints=*",
    "--kernel-variant=*",
    "--fair-sched=*",
    "--extra-debuginfo-path=*",
    "--debuginfo-server=*",
    "--allow-mismatched-debuginfo=*",
    "--keep-debuginfo=*",
    "--read-inline-info=*",
    "--read-var-info=*",
    "--fullpath-after=*",
    "--sigill-diagnostics=*",
    "--track-fds=*",
    "--run-libc-freeres=*",
    "--run-cxx-freeres=*",
    "--trace-children-skip*",
    "--I1=*",
    "--D1=*",
    "--LL=*",
    "--simulate-hwpref=*",
    "--dump-instr=*",
    "--dump-line=yes",
    "--collect-jumps=*",
    "--trace-jump=*",
    "--skip-plt=yes",
    "--merge-recursive-frames=1",
    "--alignment=*",
};

/* valgrind reads --TOOL:NAME as --NAME. */
static const char *without_tool(Arena *arena, const char *option)
{
    const char *name = after(option, starts_with(option, "--dhat:") ? "--dhat:" : "--callgrind:");
    return name ? format(arena, "--%s", name) : option;
}

static bool is_safe(const char *option)
{
    for (size_t i = 0; i < COUNT_OF(safe_options); i++)
        if (glob_match(safe_options[i], option))
            return true;
    return false;
}

bool is_option_of_callgrind(const char *option)
{
    static const char *const patterns[] = {
        "--callgrind:*", "--I1=*",        "--D1=*",   "--LL=*",       "--simulate-*", "--cacheuse*",   "--dump-*",
        "--collect-*",   "--trace-jump*", "--skip-*", "--separate-*", "--ct-*",       "--branch-sim*", "--cache-sim*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (glob_match(patterns[i], option))
            return true;
    return false;
}

bool check_extra_options(Arena *arena, LocatedTexts options, Caveats *caveats, Error *error)
{
    EACH (option, options) {
        if (*option->text != '-' || strstr(option->text, " --"))
            return FAIL_AT(error, option->place, "'%s' is not one valgrind option; list each by itself", option->text);
        const char *plain = without_tool(arena, option->text);
        for (size_t i = 0; i < COUNT_OF(own_options); i++) {
            const char *key = own_options[i][1];
            if (glob_match(own_options[i][0], plain))
                return FAIL_AT(error, option->place, "'%s' conflicts with an option that profrun sets%s%s",
                               option->text, key ? "; use the key " : "", key ? key : "");
        }
        if (!is_safe(plain))
            WARN(arena, *caveats, NOTE_SETTING,
                 "valgrind's option '%s' is not one that is known to leave the regions exact; compare with a run "
                 "without it",
                 option->text);
    }
    return true;
}
