#include "engines/callgrind/command_line.h"

static const char *const fork_functions[] = {"fork",        "_Fork",  "vfork",   "posix_spawn",  "posix_spawnp",
                                             "__libc_fork", "__fork", "__vfork", "__posix_spawn"};
static const char *const exec_functions[] = {"execve", "execveat", "fexecve", "__execve"};

static bool is_among(const char *symbol, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (symbol_is(symbol, names[i]))
            return true;
    return false;
}

bool is_fork_function(const char *symbol)
{
    return is_among(symbol, fork_functions, COUNT_OF(fork_functions));
}

bool is_exec_function(const char *symbol)
{
    return is_among(symbol, exec_functions, COUNT_OF(exec_functions));
}

bool check_extra_options(LocatedTexts options, Error *error)
{
    static const char *const own[][2] = {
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
        {"--cache-sim*", "events"},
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
    EACH (option, options) {
        if (*option->text != '-' || strstr(option->text, " --"))
            return FAIL_AT(error, option->place, "'%s' is not one valgrind option; list each by itself", option->text);
        for (size_t i = 0; i < COUNT_OF(own); i++)
            if (glob_match(own[i][0], option->text))
                return FAIL_AT(error, option->place, "'%s' would upset what profrun sets itself%s%s", option->text,
                               own[i][1] ? "; use the key " : "", own[i][1] ? own[i][1] : "");
    }
    return true;
}

static int compare_options(const void *a_pointer, const void *b_pointer)
{
    const FunctionOption *a = a_pointer, *b = b_pointer;
    int order = strcmp(a->symbol, b->symbol);
    return order ? order : ORDER(a->kind, b->kind);
}

/* callgrind keeps these options in a trie that drops a name if a longer one with the same beginning came
 * first, or if the name comes again with another option. So they go in ascending order, and a name's
 * further options are spelled with a leading wildcard, which puts each kind on a branch of its own.
 * What else such a wildcard matches gets a needless dump or chain, which changes no result. */
void add_function_options(Arena *arena, Strings *command, FunctionOptions options, int64_t chain_depth)
{
    const char *const spellings[] = {"--toggle-collect", "--dump-before", "--dump-after",
                                     format(arena, "--separate-callers%lld", (long long)chain_depth)};
    FunctionOptions spelled = {0};
    SORT(options, compare_options);
    EACH (option, options) {
        bool is_further = option > options.items && equal(option[-1].symbol, option->symbol);
        if (is_further && option[-1].kind == option->kind)
            continue;
        const char *symbol = option->symbol;
        if (is_further)
            symbol = option->kind == FUNCTION_CHAIN ? format(arena, "*%s", symbol) : format(arena, "?%s", symbol + 1);
        PUSH(arena, spelled, (FunctionOption){symbol, option->kind});
    }
    SORT(spelled, compare_options);
    EACH (option, spelled)
        PUSH(arena, *command, format(arena, "%s=%s", spellings[option->kind], option->symbol));
}

static void add_entries(Arena *arena, FunctionOptions *options, Entries entries, FunctionOptionKind kind)
{
    EACH (entry, entries)
        EACH (symbol, entry->symbols)
            PUSH(arena, *options, (FunctionOption){*symbol, kind});
}

/* A child would repeat its parent's counts, and exec would drop them. */
static void add_process_dumps(const Job *job, FunctionOptions *options)
{
    static const char *const anywhere[] = {"fork",
                                           "_Fork",
                                           "vfork",
                                           "execve",
                                           "execveat",
                                           "fexecve",
                                           "posix_spawn",
                                           "posix_spawnp",
                                           "posix_spawn@@GLIBC_2.15",
                                           "posix_spawnp@@GLIBC_2.15"};
    for (size_t i = 0; i < COUNT_OF(anywhere); i++)
        PUSH(job->arena, *options, (FunctionOption){anywhere[i], FUNCTION_BEFORE});
    EACH (object, job->program->objects)
        EACH (symbol, (*object)->functions)
            if (symbol->name[1] != 'Z' && *symbol->name != '_' &&
                (is_fork_function(symbol->name) || is_exec_function(symbol->name)))
                PUSH(job->arena, *options, (FunctionOption){symbol->name, FUNCTION_BEFORE});
}

static FunctionOptions function_options(const Job *job, const CallgrindPlan *plan)
{
    Arena *arena = job->arena;
    FunctionOptions options = {0};
    EACH (region_plan, plan->regions) {
        const Target *target = region_plan->target;
        if (plan->toggles)
            add_entries(arena, &options, target->functions, FUNCTION_TOGGLE);
        if (region_plan->dumps_before)
            add_entries(arena, &options, target->functions, FUNCTION_BEFORE);
        if (region_plan->counts_calls || region_plan->spans_threads)
            add_entries(arena, &options, target->functions, FUNCTION_AFTER);
        add_entries(arena, &options, target->from, FUNCTION_BEFORE);
        add_entries(arena, &options, target->to, FUNCTION_BEFORE);
    }
    EACH_ROW (const Name, symbol, plan->splitter.chained)
        PUSH(arena, options, (FunctionOption){*symbol, FUNCTION_CHAIN});
    add_process_dumps(job, &options);
    return options;
}

static void add_all(Arena *arena, Strings *command, bool wanted, const char *spaced_options)
{
    Strings options = split(arena, wanted ? spaced_options : "", ' ');
    EACH (option, options)
        PUSH(arena, *command, *option);
}

static void add_supervision(Arena *arena, Strings *command, const CallgrindPlan *plan, const char *workspace)
{
    const char *escaped = replaced(arena, workspace, "%", "%%");
    PUSH(arena, *command, format(arena, "--log-file=%s/log", escaped));
    PUSH(arena, *command, format(arena, "--callgrind-out-file=%s/out.%%p", escaped));
    /* The verbose log announces each dump and each new process. */
    add_all(arena, command, true, "-v --num-callers=500");
    add_all(arena, command, plan->beginning != BEGIN_AT_ONCE, "--instr-atstart=no");
    add_all(arena, command, plan->valgrind.vgdb == NULL, "--vgdb=no");
    if (!plan->valgrind.vgdb)
        return;
    add_all(arena, command, true, "--vgdb=yes --vgdb-stop-at=startup");
    /* valgrind looks for an interrupt after so many blocks. Its own 5,000 can take 100 ms to translate. */
    add_all(arena, command, plan->stops_when_idle, plan->is_eager ? "--vgdb-poll=1" : "--vgdb-poll=1000");
    PUSH(arena, *command, format(arena, "--vgdb-prefix=%s/vgdb", workspace));
    /* Only under --trace-children does a forked child get a gdbserver of its own. */
    add_all(arena, command, !plan->follows_exec, "--trace-children=yes --trace-children-skip=*");
}

static void add_children(const Job *job, Strings *command)
{
    Strings patterns = {0};
    EACH (pattern, job->profile->skipped_children)
        PUSH(job->arena, patterns,
             replaced(job->arena,
                      strchr(pattern->text, '/') ? pattern->text : format(job->arena, "*/%s", pattern->text), ",",
                      "?"));
    PUSH(job->arena, *command, "--trace-children=yes");
    if (patterns.count)
        PUSH(job->arena, *command, format(job->arena, "--trace-children-skip=%s", join(job->arena, patterns, ",")));
}

Strings callgrind_command(const Job *job, const CallgrindPlan *plan, const char *workspace)
{
    Arena *arena = job->arena;
    const Profile *profile = job->profile;
    bool reproducible = profile->reproducible == YES;
    Strings command = {0};
    PUSH(arena, command, plan->valgrind.path);
    add_all(arena, &command, true, "--command-line-only=yes --tool=callgrind --demangle=no");
    if (workspace)
        add_supervision(arena, &command, plan, workspace);
    else
        add_all(arena, &command, plan->beginning == BEGIN_ON_REQUEST || plan->beginning == BEGIN_AT_MARKER,
                "--instr-atstart=no");
    if (plan->follows_exec)
        add_children(job, &command);
    add_all(arena, &command, profile->collect_atstart == NO || (workspace && plan->uses_markers),
            "--collect-atstart=no");
    add_all(arena, &command, plan->separates_threads, "--separate-threads=yes");
    if (plan->splitter.depth)
        PUSH(arena, command, format(arena, "--separate-callers=%lld", (long long)plan->splitter.depth));
    add_all(arena, &command, profile->events & EVENT_CACHE, "--cache-sim=yes");
    add_all(arena, &command, (profile->events & EVENT_CACHE) && reproducible,
            "--I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64");
    add_all(arena, &command, profile->events & EVENT_BRANCHES, "--branch-sim=yes");
    add_all(arena, &command, profile->events & EVENT_BUS, "--collect-bus=yes");
    add_all(arena, &command, profile->events & EVENT_SYSCALLS, "--collect-systime=usec");
    add_all(arena, &command, profile->detail & DETAIL_INSTRUCTIONS, "--dump-instr=yes");
    add_all(arena, &command, profile->detail & DETAIL_JUMPS, "--collect-jumps=yes");
    add_all(arena, &command, reproducible || plan->spans_threads, "--fair-sched=yes");
    add_function_options(arena, &command, function_options(job, plan), plan->splitter.chain_depth);
    EACH (option, profile->valgrind_args)
        PUSH(arena, command, option->text);
    add_all(arena, &command, *job->command.items[0] == '-', "--");
    EACH (word, job->command)
        PUSH(arena, command, *word);
    return command;
}
