/* Chooses the mechanism for each region, and refuses what cannot be exact. */
#include "base/files.h"
#include "engines/callgrind/method.h"
#include "engines/markers.h"
#include "symbols/demangle.h"

enum { DEFAULT_DEPTH = 12, MOST_OPTION_ENTRIES = 5000 };

static const char *const library_functions[] = {
    "profrun_begin",           "profrun_end",    "profrun_dump",        "profrun_zero",        "profrun_active",
    "callgrind_start",         "callgrind_stop", "callgrind_dumpstats", "profrun_thread_ends", "profrun_drive",
    "profrun_drive_thread_end"};

static void add_role(Arena *arena, Method *method, Selector *selector, Entries entries, unsigned role, bool is_chained)
{
    EACH (entry, entries)
        EACH (symbol, entry->symbols) {
            selector_add(arena, &method->splitter, selector, *symbol, entry->object->path, role);
            if (is_chained)
                table_add(arena, &method->splitter.chained, &(Name){intern(*symbol)});
        }
}

static void add_members(Arena *arena, Method *method, Selector *selector, const Target *target)
{
    /* A lone function needs no chain: callgrind's recursion suffix says whether it is nested. */
    bool may_nest = target->functions.count > 1 || target->within.count || target->exclude.count;
    add_role(arena, method, selector, target->functions, ROLE_MEMBER, may_nest && !target->whole_object);
    add_role(arena, method, selector, target->within, ROLE_WITHIN, false);
    if (target->whole_object) {
        selector->whole_object = intern(target->object->path);
        method->splitter.has_whole_object = true;
    }
}

static Cut cut_for(const Job *job, Method *method, const Target *target)
{
    Arena *arena = job->arena;
    Cut cut = {.target = target, .counts_calls = target_counts_calls(target, job->profile)};
    bool all_threads = target->kind == REGION_FUNCTIONS && target->region->all_threads == YES;
    cut.spans_threads = all_threads || target->kind == REGION_WINDOW;
    cut.dumps_before = all_threads || (cut.counts_calls && (target->functions.count > 1 || target->within.count));
    cut.selector.everything = target->kind != REGION_FUNCTIONS || all_threads;
    if (target->kind == REGION_FUNCTIONS)
        add_members(arena, method, all_threads ? &cut.counter : &cut.selector, target);
    add_role(arena, method, &cut.selector, target->exclude, ROLE_EXCLUDE, !cut.selector.everything);
    if (all_threads)
        add_role(arena, method, &cut.counter, target->exclude, ROLE_EXCLUDE, true);
    add_role(arena, method, &cut.from, target->from, ROLE_MEMBER, false);
    add_role(arena, method, &cut.to, target->to, ROLE_MEMBER, false);
    if (!method->uses_markers && !method->may_meet_markers)
        return cut;
    cut.selector.excluded_library = "/libprofrun.so";
    for (size_t i = 0; i < COUNT_OF(library_functions); i++)
        selector_add(arena, &method->splitter, &cut.selector, library_functions[i], NULL, ROLE_EXCLUDE);
    return cut;
}

/* A dump is asked for by name alone, so a namesake would open or close the window too. */
static bool check_window_names(const Job *job, const Region *region, Entries entries, Error *error)
{
    const char *namesake = entries_namesake(job->program->objects, entries);
    return !namesake || FAIL_AT(error, region->name.place,
                                "region '%s' is cut at each call, but another function is also named '%s', and "
                                "callgrind cannot tell them apart\n"
                                "  drop 'object', so that both count, or use another function",
                                region->name.text, namesake);
}

static bool check_cut(const Job *job, const Cut *cut, Error *error)
{
    const Profile *profile = job->profile;
    const Target *target = cut->target;
    const Region *region = target->region;
    Place place = region->name.place;
    if (cut->spans_threads && (profile->separate & SEPARATE_THREADS))
        return FAIL_AT(error, place,
                       "region '%s' covers all threads at once, so it cannot be exact with `separate: [threads]`",
                       region->name.text);
    bool cuts_at_members = target->kind == REGION_FUNCTIONS && (cut->counts_calls || cut->spans_threads);
    if (cuts_at_members && target->whole_object)
        return FAIL_AT(error, place,
                       "region '%s' needs 'functions' for `skip`, `count`, `threads: all` or `separate: [calls]`",
                       region->name.text);
    if (!target->whole_object &&
        target->functions.count + target->exclude.count + target->from.count + target->to.count > MOST_OPTION_ENTRIES)
        return FAIL_AT(
            error, place,
            "region '%s' matches more functions than the limit of %d\n  for all of a library, give 'object' alone",
            region->name.text, MOST_OPTION_ENTRIES);
    if (region->skip + region->count > profile->max_dumps / (cut->dumps_before || cut->selector.everything ? 2 : 1))
        return FAIL_AT(error, place,
                       "region '%s' needs a dump for each of %s, which is past `max-dumps` (%s)\n"
                       "  raise that, or pass over the warm-up with `instr-atstart: {function: NAME}`",
                       region->name.text, counted(job->arena, region->skip + region->count, "call"),
                       with_commas(job->arena, profile->max_dumps));
    return (!cuts_at_members || check_window_names(job, region, target->functions, error)) &&
           check_window_names(job, region, target->from, error) && check_window_names(job, region, target->to, error);
}

/* Toggles that nest subtract, and system calls leak past them, so only the simplest case gets one. */
static bool can_toggle(const Job *job, const Method *method)
{
    const Profile *profile = job->profile;
    const Cut *cut = &method->cuts.items[0];
    const Target *target = cut->target;
    if (method->cuts.count > 1 || cut->selector.everything || cut->counts_calls || target->whole_object ||
        target->functions.count != 1 || target->within.count || target->exclude.count)
        return false;
    if ((profile->events & EVENT_SYSCALLS) || profile->collect_atstart == NO || method->macros ||
        method->follows_exec || profile->start == START_NO || profile->start == START_AT_FUNCTION)
        return false;
    const Entry *entry = &target->functions.items[0];
    EACH (symbol, entry->symbols)
        if (is_fork_function(*symbol) || is_exec_function(*symbol))
            return false;
    return !entry->is_unnamed && !entries_namesake(job->program->objects, target->functions);
}

static void append_entries(Arena *arena, Entries *all, Entries entries)
{
    EACH (entry, entries)
        PUSH(arena, *all, *entry);
}

static void list_roles(const Job *job, Method *method)
{
    append_entries(job->arena, &method->roles, job->targets->start);
    EACH (target, job->targets->regions) {
        const Entries groups[] = {target->whole_object ? (Entries){0} : target->functions, target->within,
                                  target->exclude, target->from, target->to};
        for (size_t i = 0; i < COUNT_OF(groups); i++)
            append_entries(job->arena, &method->roles, groups[i]);
    }
}

/* Nothing that excludes or dumps may be open while instrumentation is off, since a tail call would hide it from the
 * replay. Only the plain functions of a region with `within` need no trigger. */
static void add_triggers(Arena *arena, Method *method, const Cut *cut)
{
    const Target *target = cut->target;
    if (target->whole_object && !target->within.count)
        PUSH(arena, method->whole_triggers, (Object *)target->object);
    else if (!target->within.count || cut->dumps_before)
        append_entries(arena, &method->triggers, target->functions);
    const Entries groups[] = {target->within, target->exclude, target->from, target->to};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        append_entries(arena, &method->triggers, groups[i]);
}

static void choose_triggers(const Job *job, Method *method)
{
    method->trigger_symbols = TABLE(Name, Name);
    if (job->profile->start == START_AT_FUNCTION) {
        method->triggers = job->targets->start;
        return;
    }
    EACH (cut, method->cuts)
        add_triggers(job->arena, method, cut);
    EACH (entry, method->triggers)
        EACH (symbol, entry->symbols)
            table_add(job->arena, &method->trigger_symbols, &(Name){intern(*symbol)});
}

/* A file that is a region has no trigger, and callgrind's stacks do not show a call that waits on another stack. */
static void choose_idle_stop(const Job *job, Method *method)
{
    const char *wish = getenv("PROFRUN_IDLE_STOP");
    method->stops_when_idle = job->profile->start == START_AUTO && method->beginning == BEGIN_LATE &&
                              !method->whole_triggers.count && !program_user_of(job->program, "swapcontext");
    method->is_eager = wish && equal(wish, "eager");
}

static const char *obstacle_to_late_start(const Method *method)
{
    if (!method->valgrind.vgdb)
        return "no usable vgdb was found";
    EACH (entry, method->triggers)
        if (!entry->object->processor)
            return "late start does not know this processor";
    return NULL;
}

static const char *reason_to_begin_at_once(const Job *job, const Method *method)
{
    if (job->profile->events & (EVENT_CACHE | EVENT_BRANCHES))
        return "simulated caches and branch predictors would start cold";
    if (method->uses_markers)
        return NULL;
    EACH (target, job->targets->regions)
        if (target->kind == REGION_PROGRAM)
            return "a region is the whole program";
    if (method->macros & ~(unsigned)MACRO_DUMP)
        return "the program steers callgrind with its own macros";
    return obstacle_to_late_start(method);
}

bool method_choose_beginning(const Job *job, Method *method, Error *error)
{
    const Profile *profile = job->profile;
    method->beginning = BEGIN_AT_ONCE;
    if (profile->start == START_YES) {
        method->beginning_reason = "instr-atstart is yes";
    } else if (profile->start == START_NO) {
        method->beginning = method->uses_markers ? BEGIN_AT_MARKER : BEGIN_ON_REQUEST;
        method->beginning_reason = "instr-atstart is no";
    } else if (profile->start == START_AT_FUNCTION) {
        const char *obstacle = method->uses_markers ? "the first marker starts it" : obstacle_to_late_start(method);
        if (obstacle)
            return FAIL_AT(error, profile->start_functions.items[0].place, "instrumentation cannot begin at '%s': %s",
                           profile->start_functions.items[0].text, obstacle);
        method->beginning = BEGIN_LATE;
        method->beginning_reason = "instr-atstart names that function";
    } else if (job->targets->implicit && !method->uses_markers && (method->macros & MACRO_START)) {
        method->beginning = BEGIN_ON_REQUEST;
        method->beginning_reason = "the program has CALLGRIND_START_INSTRUMENTATION";
    } else if (!(method->beginning_reason = reason_to_begin_at_once(job, method))) {
        method->beginning = method->uses_markers ? BEGIN_AT_MARKER : BEGIN_LATE;
        method->beginning_reason = "nothing before that is in a region";
    }
    choose_idle_stop(job, method);
    return true;
}

static void warn_of_settings(const Job *job, const Method *method, Strings *warnings)
{
    Arena *arena = job->arena;
    const Profile *profile = job->profile;
    if (profile->start == START_AUTO && method->beginning == BEGIN_ON_REQUEST)
        WARN(arena, *warnings,
             "the program has CALLGRIND_START_INSTRUMENTATION, so only what follows that is measured; say which you "
             "want with `instr-atstart: no` or `yes`");
    else if (profile->start == START_AUTO && (method->macros & (MACRO_START | MACRO_STOP | MACRO_ZERO)))
        WARN(arena, *warnings,
             "the program has CALLGRIND_* macros that switch instrumentation or zero the counts, which cuts into the "
             "regions; say where to begin with `instr-atstart: yes` or `no`");
    if (profile->collect_atstart == UNSET && (method->macros & MACRO_TOGGLE))
        WARN(arena, *warnings,
             "the program has CALLGRIND_TOGGLE_COLLECT, and collection starts on, so what it brackets is left out; for "
             "the opposite, set `collect-atstart: no`");
    if (method->beginning != BEGIN_AT_ONCE && (profile->events & (EVENT_CACHE | EVENT_BRANCHES)))
        WARN(arena, *warnings,
             "simulated caches and branch predictors are cold when instrumentation begins, so the first misses are too "
             "many");
}

static Events events_for(Arena *arena, unsigned chosen)
{
    return events_from(format(arena, "Ir%s%s%s%s", chosen & EVENT_CACHE ? " Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw" : "",
                              chosen & EVENT_BRANCHES ? " Bc Bcm Bi Bim" : "", chosen & EVENT_BUS ? " Ge" : "",
                              chosen & EVENT_SYSCALLS ? " sysCount sysTime" : ""));
}

static bool should_follow_exec(const Job *job)
{
    if (job->profile->children != UNSET)
        return job->profile->children == YES;
    EACH (target, job->targets->regions)
        if (target->object && !program_links(job->program, target->object))
            return true;
    return !job->program->executable;
}

static void choose_cuts(const Job *job, Method *method)
{
    const Profile *profile = job->profile;
    bool needs_contexts = false, counts_calls = false;
    EACH (target, job->targets->regions) {
        Cut cut = cut_for(job, method, target);
        PUSH(job->arena, method->cuts, cut);
        needs_contexts |= !cut.selector.everything || target->exclude.count;
        method->spans_threads |= cut.spans_threads;
        counts_calls |= cut.counts_calls;
        method->takes_whole_dumps |= cut.selector.everything && !method->uses_markers;
    }
    /* With a dump for each thread, calls on different threads cannot run into one another. */
    method->separates_threads =
        !method->spans_threads &&
        (counts_calls || method->uses_markers || method->may_meet_markers || (profile->separate & SEPARATE_THREADS));
    Splitter *splitter = &method->splitter;
    splitter->depth = profile->stacks >= 0 ? profile->stacks : needs_contexts ? DEFAULT_DEPTH : 0;
    splitter->kept_depth = MAX(profile->stacks, 0);
    splitter->chain_depth = MAX(profile->entry_depth, splitter->depth);
    splitter->rename = demangled_name;
    method->toggles = can_toggle(job, method);
}

static const char *describe(Arena *arena, const Method *method)
{
    static const char *const beginnings[] = {"at once", "at the first entry of a function, through vgdb",
                                             "at the first marker", "on request"};
    const char *mechanism = method->toggles          ? "a toggle"
                            : method->uses_markers   ? "markers"
                            : method->splitter.depth ? "contexts, split after the run"
                                                     : "whole dumps";
    return format(arena, "%s; instrumentation begins %s (%s)", mechanism, beginnings[method->beginning],
                  method->beginning_reason);
}

bool callgrind_plan(const Job *job, Plan *plan, Error *error)
{
    Arena *arena = job->arena;
    Method *method = plan->detail = NEW(arena, Method, 1);
    method->splitter = splitter_empty();
    method->follows_exec = should_follow_exec(job);
    method->macros = program_macros(job->program);
    method->uses_markers = markers_are_regions(job);
    method->may_meet_markers = job->targets->implicit && !method->uses_markers && !method->macros &&
                               job->profile->collect_atstart != NO &&
                               (method->follows_exec || program_user_of(job->program, "dlopen"));
    if (!check_extra_options(job->profile->valgrind_args, error) || !markers_check(job, error) ||
        !valgrind_find(arena, job->profile, &method->valgrind, error))
        return false;
    choose_cuts(job, method);
    EACH (cut, method->cuts)
        if (!check_cut(job, cut, error))
            return false;
    list_roles(job, method);
    choose_triggers(job, method);
    if (!method_choose_beginning(job, method, error))
        return false;
    warn_of_settings(job, method, &plan->warnings);
    plan->version = method->valgrind.version;
    plan->events = events_for(arena, job->profile->events);
    plan->command = method_command(job, method, NULL);
    plan->method = describe(arena, method);
    return true;
}
