#include "engines/callgrind/function_options.h"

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

static int compare_options(const void *a_pointer, const void *b_pointer)
{
    const FunctionOption *a = a_pointer, *b = b_pointer;
    int order = strcmp(a->symbol, b->symbol);
    return order ? order : ORDER(a->kind, b->kind);
}

/* Linux limits an argument to 128 KiB, so the middle of a longer symbol becomes a wildcard. */
static const char *within_argument_limit(Arena *arena, const char *symbol)
{
    enum { KEPT_AT_EACH_END = 60000 };
    size_t length = strlen(symbol);
    if (length <= 2 * (size_t)KEPT_AT_EACH_END)
        return symbol;
    return format(arena, "%.*s*%s", KEPT_AT_EACH_END, symbol, symbol + length - KEPT_AT_EACH_END);
}

/* The trie drops a name if a longer one with the same beginning came first, or if the name comes again with another
 * option. So they go in ascending order, and a name's further options are spelled with a leading wildcard, which puts
 * each kind on a branch of its own. Any other function that such a wildcard matches gets a needless dump or chain,
 * which changes no result. */
static FunctionOptions spell(Arena *arena, FunctionOptions options)
{
    FunctionOptions spelled = {0};
    SORT(options, compare_options);
    EACH (option, options) {
        bool is_further = option > options.items && equal(option[-1].symbol, option->symbol);
        if (is_further && option[-1].kind == option->kind)
            continue;
        const char *symbol = within_argument_limit(arena, option->symbol);
        if (is_further)
            symbol = option->kind == FUNCTION_CHAIN ? format(arena, "*%s", symbol) : format(arena, "?%s", symbol + 1);
        PUSH(arena, spelled, (FunctionOption){symbol, option->kind});
    }
    SORT(spelled, compare_options);
    return spelled;
}

void add_function_options(Arena *arena, Strings *command, FunctionOptions options, int64_t chain_depth)
{
    const char *const spellings[] = {"--toggle-collect", "--dump-before", "--dump-after",
                                     format(arena, "--separate-callers%lld", (long long)chain_depth)};
    FunctionOptions spelled = spell(arena, options);
    EACH (option, spelled)
        PUSH(arena, *command, format(arena, "%s=%s", spellings[option->kind], option->symbol));
}

static bool is_ascii(const char *text)
{
    unsigned char bits = 0;
    while (*text)
        bits |= (unsigned char)*text++;
    return bits < 0x80;
}

/* Whether looking up `symbol` indexes the trie by a byte above 0x7f. The trie is indexed by a name's first byte, by
 * each byte that a star matches, and by the byte at which the name differs from an option. */
static bool indexes_by_high_byte(const char *symbol, const char *option)
{
    for (; *option != '*'; symbol++, option++) {
        if (!*symbol || (*symbol != *option && *option != '?'))
            return *symbol & 0x80;
        if (*option == '?' && ((symbol[0] | symbol[1]) & 0x80))
            return true;
    }
    return !is_ascii(symbol);
}

const char *find_crashing_symbol(const Program *program, FunctionOptions options)
{
    SCRATCH(arena);
    FunctionOptions spelled = spell(&arena, options);
    EACH (object, program->objects)
        EACH (symbol, (*object)->functions)
            for (size_t i = 0, count = is_ascii(symbol->name) ? 0 : spelled.count; i < count; i++)
                if ((*symbol->name & 0x80) || indexes_by_high_byte(symbol->name, spelled.items[i].symbol))
                    return symbol->name;
    return NULL;
}

static void add_entries(Arena *arena, FunctionOptions *options, Entries entries, FunctionOptionKind kind)
{
    EACH (entry, entries)
        EACH (symbol, entry->symbols)
            PUSH(arena, *options, (FunctionOption){*symbol, kind});
}

static void add_hooks(Arena *arena, FunctionOptions *options, const Hooks *hooks)
{
    EACH (entry, hooks->entries)
        EACH (symbol, entry->symbols) {
            const Hook *hook = hooks_find(hooks, *symbol);
            if (hook->at_entry)
                PUSH(arena, *options, (FunctionOption){*symbol, FUNCTION_BEFORE});
            if (hook->at_exit)
                PUSH(arena, *options, (FunctionOption){*symbol, FUNCTION_AFTER});
        }
}

/* Asks for a dump before fork, or the child would repeat its parent's counts, and before exec, which would drop
 * them. */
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

FunctionOptions function_options(const Job *job, const CallgrindPlan *plan)
{
    Arena *arena = job->arena;
    FunctionOptions options = {0};
    if (plan->crashing_symbol)
        return options;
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
        add_hooks(arena, &options, &target->hooks);
    }
    EACH_ROW (const Name, symbol, plan->splitter.chained)
        PUSH(arena, options, (FunctionOption){*symbol, FUNCTION_CHAIN});
    add_process_dumps(job, &options);
    return options;
}
