#include "engines/callgrind/planner.h"

#include "base/files.h"
#include "engines/callgrind/command_line.h"
#include "engines/callgrind/function_options.h"
#include "engines/keys.h"
#include "engines/markers.h"
#include "engines/valgrind/tool.h"
#include "symbols/demangle.h"

enum { DEFAULT_DEPTH = 12, MAX_OPTION_ENTRIES = 5000, MAX_CHAINED_HOSTS = 200, MAX_HOST_BREAKPOINTS = 2000 };

static void add_role(Arena *arena, CallgrindPlan *plan, Selector *selector, Entries entries, unsigned role,
                     bool is_chained)
{
    EACH (entry, entries)
        EACH (symbol, entry->symbols) {
            selector_add(arena, &plan->splitter, selector, *symbol, entry->object->path, role);
            if (is_chained)
                table_add(arena, &plan->splitter.chained, &(Name){intern(*symbol)});
        }
}

/* A host needs a long chain of callers, as a member does. But many hosts mean a small function that is inlined
 * everywhere, and long chains for all of them would cost as much as for the whole program. */
static void chain_hosts(Arena *arena, CallgrindPlan *plan, Entries hosts)
{
    for (size_t i = 0; hosts.count <= MAX_CHAINED_HOSTS && i < hosts.count; i++)
        EACH (symbol, hosts.items[i].symbols)
            table_add(arena, &plan->splitter.chained, &(Name){intern(*symbol)});
}

static void add_members(Arena *arena, CallgrindPlan *plan, Selector *selector, const Target *target)
{
    /* A lone function needs no chain: callgrind's recursion suffix says whether it is nested. */
    bool may_nest = target->functions.count > 1 || target->within.count || target_excludes(target);
    add_role(arena, plan, selector, target->functions, ROLE_MEMBER, may_nest && !target->whole_object);
    if (target->within.count || target_excludes(target)) {
        chain_hosts(arena, plan, target->member_spans.hosts);
        chain_hosts(arena, plan, target->excluded_spans.hosts);
    }
    add_role(arena, plan, selector, target->within, ROLE_WITHIN, false);
    if (target->whole_object) {
        selector->whole_object = intern(target->object->path);
        plan->splitter.has_whole_object = true;
    }
}

static RegionPlan plan_region(const Job *job, CallgrindPlan *plan, const Target *target)
{
    Arena *arena = job->arena;
    RegionPlan region_plan = {.target = target, .counts_calls = target_counts_calls(target, job->profile)};
    bool all_threads = target->kind == REGION_FUNCTIONS && target->region->threads == THREADS_ALL;
    region_plan.spans_threads = target_spans_threads(target) || (job->tests && job->tests->threads == TEST_THREADS_ALL);
    region_plan.dumps_before =
        all_threads || (region_plan.counts_calls && (target->functions.count > 1 || target->within.count));
    region_plan.selector.everything = target->kind != REGION_FUNCTIONS || all_threads;
    if (target->kind == REGION_FUNCTIONS)
        add_members(arena, plan, all_threads ? &region_plan.counter : &region_plan.selector, target);
    add_role(arena, plan, &region_plan.selector, target->exclude, ROLE_EXCLUDE, !region_plan.selector.everything);
    add_role(arena, plan, &region_plan.selector, target->run_by_loader, ROLE_EXCLUDE, false);
    selector_add_spans(arena, &plan->splitter, &region_plan.selector, &target->member_spans, &target->excluded_spans);
    if (all_threads) {
        add_role(arena, plan, &region_plan.counter, target->exclude, ROLE_EXCLUDE, true);
        region_plan.counter.excluded_set = region_plan.selector.excluded_set;
        region_plan.counter.used_roles |= region_plan.selector.used_roles & ROLE_EXCLUDE;
    }
    if (region_plan.counts_calls && region_plan.selector.member_set) {
        region_plan.real_calls = region_plan.selector;
        region_plan.real_calls.member_set = 0;
    }
    add_role(arena, plan, &region_plan.from, target->from, ROLE_MEMBER, false);
    add_role(arena, plan, &region_plan.to, target->to, ROLE_MEMBER, false);
    if (!plan->counting.uses_markers && !plan->counting.may_meet_markers)
        return region_plan;
    region_plan.selector.excluded_library = "/libprofrun.so";
    for (const char *const *function = marker_library_functions; *function; function++)
        selector_add(arena, &plan->splitter, &region_plan.selector, *function, NULL, ROLE_EXCLUDE);
    return region_plan;
}

/* callgrind dumps by name alone, so another function of the same name would open or close the window too. */
static bool check_window_names(const Job *job, const Region *region, Entries entries, Error *error)
{
    const char *namesake = entries_namesake(job->program->objects, entries);
    return !namesake || FAIL_AT(error, region->name.place,
                                "region '%s' needs its calls kept apart, but another function is also named '%s', and "
                                "callgrind cannot tell them apart\n"
                                "  drop 'object', so that both count, or use another function",
                                region->name.text, namesake);
}

static bool check_region(const Job *job, const RegionPlan *region_plan, Error *error)
{
    const Profile *profile = job->profile;
    const Target *target = region_plan->target;
    const Region *region = target->region;
    Place place = region->name.place;
    if (region_plan->spans_threads && (profile->separate & SEPARATE_THREADS))
        return FAIL_AT(error, place,
                       "region '%s' covers all threads at once, so it cannot be exact with `separate: [threads]`",
                       region->name.text);
    bool dumps_at_members =
        target->kind == REGION_FUNCTIONS && (region_plan->counts_calls || region_plan->spans_threads);
    if (dumps_at_members && target->whole_object)
        return FAIL_AT(error, place,
                       "region '%s' needs 'functions' for `skip`, `count`, `threads: all` or `separate: [calls]`",
                       region->name.text);
    if (!target->whole_object &&
        target->functions.count + target->exclude.count + target->from.count + target->to.count > MAX_OPTION_ENTRIES)
        return FAIL_AT(
            error, place,
            "region '%s' matches more functions than the limit of %d\n  for all of a library, give 'object' alone",
            region->name.text, MAX_OPTION_ENTRIES);
    if (region->skip + region->count >
        profile->max_dumps / (region_plan->dumps_before || region_plan->selector.everything ? 2 : 1))
        return FAIL_AT(error, place,
                       "region '%s' needs a dump for each of %s, which is past `max-dumps` (%s)\n  raise that%s",
                       region->name.text, counted(job->arena, region->skip + region->count, "call"),
                       with_commas(job->arena, profile->max_dumps),
                       profile->start == START_AT_FUNCTION || !region->skip
                           ? ""
                           : ", or skip the warm-up with `instr-atstart: {function: NAME}`");
    return (!dumps_at_members || check_window_names(job, region, target->functions, error)) &&
           check_window_names(job, region, target->from, error) && check_window_names(job, region, target->to, error);
}

/* A nested toggle switches collection off, and system calls are counted regardless of toggles. So only the simplest
 * case uses one. */
static bool can_toggle(const Job *job, const CallgrindPlan *plan)
{
    const Profile *profile = job->profile;
    if (plan->regions.count != 1)
        return false;
    const RegionPlan *region_plan = &plan->regions.items[0];
    const Target *target = region_plan->target;
    if (region_plan->selector.everything || region_plan->counts_calls || target->whole_object ||
        target->functions.count != 1 || target->within.count || target->exclude.count ||
        plan->splitter.fragments.sets.count)
        return false;
    if ((profile->events & EVENT_SYSCALLS) || profile->collect_atstart == NO || plan->counting.macros ||
        plan->counting.follows_exec || profile->start == START_NO || profile->start == START_AT_FUNCTION)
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

static void list_roles(const Job *job, CallgrindPlan *plan)
{
    append_entries(job->arena, &plan->roles, job->targets->start);
    EACH (target, job->targets->regions)
        for (size_t i = target->whole_object ? 1 : 0; i < TARGET_GROUPS; i++)
            append_entries(job->arena, &plan->roles, target_group(target, i));
}

/* Chooses the region's start functions. A function that excludes or dumps must not be open while instrumentation is
 * off, since a tail call would hide it from the replay. Only the plain members of a region with `within` need no
 * breakpoint. A thread cannot be moved in the middle of a block, so for a fragment the breakpoint is on its host. */
static void add_start_functions(Arena *arena, CallgrindPlan *plan, const RegionPlan *region_plan)
{
    const Target *target = region_plan->target;
    if (target->whole_object && !target->within.count)
        PUSH(arena, plan->start_objects, (Object *)target->object);
    else if (!target->within.count || region_plan->dumps_before)
        append_entries(arena, &plan->start_functions, target->functions);
    const Entries groups[] = {target->within,
                              target->exclude,
                              target->from,
                              target->to,
                              target->within.count ? (Entries){0} : target->member_spans.hosts,
                              target->excluded_spans.hosts,
                              target->hooks.entries};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        append_entries(arena, &plan->start_functions, groups[i]);
}

static void choose_start_functions(const Job *job, CallgrindPlan *plan)
{
    if (job->profile->start == START_AT_FUNCTION) {
        plan->start_functions = job->targets->start;
        return;
    }
    EACH (region_plan, plan->regions)
        add_start_functions(job->arena, plan, region_plan);
}

static const char *why_no_late_start(const CallgrindPlan *plan)
{
    if (!plan->valgrind.vgdb)
        return "no usable vgdb was found";
    EACH (entry, plan->start_functions)
        if (!entry->object->processor)
            return "late start does not know this processor";
    return NULL;
}

static const char *reason_to_begin_at_once(const Job *job, const CallgrindPlan *plan)
{
    if (job->profile->events & (EVENT_CACHE | EVENT_BRANCHES))
        return "simulated caches and branch predictors would start cold";
    if (plan->counting.uses_markers)
        return NULL;
    EACH (target, job->targets->regions)
        if (target->kind == REGION_PROGRAM)
            return "a region is the whole program";
    size_t hosts = 0;
    EACH (target, job->targets->regions)
        hosts += (target->within.count ? 0 : target->member_spans.hosts.count) + target->excluded_spans.hosts.count;
    if (hosts > MAX_HOST_BREAKPOINTS)
        return "the regions are inlined into too many functions to watch";
    if (plan->counting.macros & ~(unsigned)MACRO_DUMP)
        return "the program steers callgrind with its own macros";
    return why_no_late_start(plan);
}

bool callgrind_choose_beginning(const Job *job, CallgrindPlan *plan, Error *error)
{
    const Profile *profile = job->profile;
    plan->beginning = BEGIN_AT_ONCE;
    if (profile->start == START_YES) {
        plan->beginning_reason = "instr-atstart is yes";
    } else if (plan->counting.reason_to_wait) {
        plan->beginning = plan->counting.uses_markers ? BEGIN_AT_MARKER : BEGIN_ON_REQUEST;
        plan->beginning_reason = plan->counting.reason_to_wait;
    } else if (profile->start == START_AT_FUNCTION) {
        const char *problem = plan->counting.uses_markers ? "the first marker starts it" : why_no_late_start(plan);
        if (problem)
            return FAIL_AT(error, profile->start_functions.items[0].place, "instrumentation cannot begin at '%s': %s",
                           profile->start_functions.items[0].text, problem);
        plan->beginning = BEGIN_LATE;
        plan->beginning_reason = "instr-atstart names that function";
    } else if (!(plan->beginning_reason = reason_to_begin_at_once(job, plan))) {
        plan->beginning = plan->counting.uses_markers ? BEGIN_AT_MARKER : BEGIN_LATE;
        plan->beginning_reason = "nothing before that is in a region";
    }
    return true;
}

/* callgrind knows no file for code outside the .text section, so its addresses there cannot be matched. */
static void warn_of_hosts(const Job *job, const Target *target, Entries hosts, Caveats *caveats)
{
    EACH (host, hosts) {
        uint64_t start = 0;
        const Elf_Data *text = object_section(host->object, ".text", &start);
        if (text && host->address - start < text->d_size)
            continue;
        WARN_OF_REGION(job->arena, *caveats, LOST_CALLS, target->region->name.text,
                       ": its lines or inlined copies in '%s' are not seen, because that function lies outside the "
                       ".text section; link it into .text",
                       host->name);
        return;
    }
}

static void warn_of_settings(const Job *job, const CallgrindPlan *plan, Caveats *caveats)
{
    Arena *arena = job->arena;
    const Profile *profile = job->profile;
    counting_warn_of_macros(job, &plan->counting, caveats);
    EACH (target, job->targets->regions) {
        warn_of_hosts(job, target, target->member_spans.hosts, caveats);
        warn_of_hosts(job, target, target->excluded_spans.hosts, caveats);
    }
    if (job->program->executable && job->program->executable->machine == EM_AARCH64)
        WARN(arena, *caveats, NOTE_ENGINE,
             "on AArch64, callgrind is reported to miss some returns, so a region may take in what follows it; check "
             "it against markers, or measure on x86-64");
    if (plan->beginning != BEGIN_AT_ONCE && (profile->events & (EVENT_CACHE | EVENT_BRANCHES)))
        WARN(arena, *caveats, NOTE_INEXACT,
             "simulated caches and branch predictors are cold when instrumentation begins, so the counts of misses are "
             "too high; use `instr-atstart: yes`");
}

static bool may_have_inlined_code(const Job *job, const CallgrindPlan *plan)
{
    EACH (object, job->program->objects)
        if (!object_is_system(*object) &&
            ((*object)->has_debug_sections ||
             (!(*object)->is_stripped && object_section(*object, ".gnu_debuglink", NULL))))
            return true;
    return plan->counting.follows_exec;
}

static void plan_regions(const Job *job, CallgrindPlan *plan)
{
    const Profile *profile = job->profile;
    bool needs_contexts = false, counts_calls = false;
    EACH (target, job->targets->regions) {
        RegionPlan region_plan = plan_region(job, plan, target);
        PUSH(job->arena, plan->regions, region_plan);
        needs_contexts |= !region_plan.selector.everything || target_excludes(target);
        plan->spans_threads |= region_plan.spans_threads;
        counts_calls |= region_plan.counts_calls;
        plan->takes_whole_dumps |= region_plan.selector.everything && !plan->counting.uses_markers;
    }
    /* With a dump for each thread, calls on different threads cannot run into one another. */
    plan->separates_threads =
        !plan->spans_threads && (counts_calls || job->tests || plan->counting.uses_markers ||
                                 plan->counting.may_meet_markers || (profile->separate & SEPARATE_THREADS));
    Splitter *splitter = &plan->splitter;
    splitter->depth = profile->stacks >= 0 ? profile->stacks : needs_contexts ? DEFAULT_DEPTH : 0;
    splitter->kept_depth = MAX(profile->stacks, 0);
    splitter->chain_depth = MAX(profile->entry_depth, splitter->depth);
    splitter->rename = job->tests ? name_in_test : demangled_name;
    splitter->drops_addresses = !(profile->detail & DETAIL_INSTRUCTIONS);
    plan->needs_addresses =
        !splitter->drops_addresses || splitter->fragments.sets.count || may_have_inlined_code(job, plan);
    plan->toggles = can_toggle(job, plan);
}

/* Without options for single functions there is no toggle, no long chain and no dump. Contexts still work. */
static bool avoid_crashing_symbol(const Job *job, CallgrindPlan *plan, Error *error)
{
    const char *symbol = find_crashing_symbol(job->program, function_options(job, plan));
    if (!symbol)
        return true;
    EACH (region_plan, plan->regions) {
        const Target *target = region_plan->target;
        if (target->kind == REGION_TESTS)
            return FAIL(error,
                        "callgrind must watch for the suite's functions, and then crashes on the name '%s', which is "
                        "not ASCII\n  give that function an ASCII symbol, as with __asm__(\"name\")",
                        demangle(job->arena, symbol));
        if (target->kind != REGION_MARKER && (region_plan->counts_calls || region_plan->spans_threads))
            return FAIL_AT(
                error, target->region->name.place,
                "region '%s' needs callgrind to watch for its functions, and callgrind then crashes on the "
                "name '%s', which is not ASCII\n"
                "  give that function an ASCII symbol, as with __asm__(\"name\"); or do without `from`, `skip`, "
                "`count`, `threads: all` and `separate: [calls]`",
                target->region->name.text, demangle(job->arena, symbol));
    }
    plan->crashing_symbol = symbol;
    plan->toggles = false;
    plan->splitter.chained = TABLE(Name, Name);
    return true;
}

static const char *describe(Arena *arena, const CallgrindPlan *plan)
{
    static const char *const beginnings[] = {"at once", "at the first entry of a function, through vgdb",
                                             "at the first marker", "on request"};
    const char *mechanism = plan->toggles                 ? "counting only inside the function"
                            : plan->counting.uses_markers ? "markers"
                            : plan->splitter.depth        ? "counting each chain of callers apart"
                                                          : "counting all that runs";
    return format(arena, "%s; instrumentation begins %s (%s)", mechanism, beginnings[plan->beginning],
                  plan->beginning_reason);
}

bool callgrind_plan(const Job *job, Plan *common, Error *error)
{
    Arena *arena = job->arena;
    CallgrindPlan *plan = common->detail = NEW(arena, CallgrindPlan, 1);
    *plan = (CallgrindPlan){.splitter = splitter_empty(), .counting = counting_for(job)};
    if (!refuse_heap(job->profile, "callgrind", error) || !refuse_inner(job->profile, "callgrind", error) ||
        !markers_check(job, error) || !tool_plan(job, &plan->valgrind, common, error))
        return false;
    plan_regions(job, plan);
    EACH (region_plan, plan->regions)
        if (!check_region(job, region_plan, error))
            return false;
    if (!avoid_crashing_symbol(job, plan, error))
        return false;
    list_roles(job, plan);
    choose_start_functions(job, plan);
    if (!callgrind_choose_beginning(job, plan, error))
        return false;
    warn_of_settings(job, plan, &common->caveats);
    common->version = plan->valgrind.version;
    common->events = counting_events(job);
    common->command = callgrind_command(job, plan, NULL);
    common->description = describe(arena, plan);
    return true;
}

Strings callgrind_plain_command(const Job *job, const Valgrind *valgrind)
{
    CallgrindPlan plan = {.valgrind = *valgrind, .splitter = splitter_empty(), .counting = counting_for(job)};
    plan.beginning = plan.counting.reason_to_wait ? BEGIN_ON_REQUEST : BEGIN_AT_ONCE;
    if (plan.counting.uses_markers && job->profile->start == START_AUTO)
        plan.beginning = BEGIN_AT_MARKER;
    plan_regions(job, &plan);
    Error ignored;
    if (!avoid_crashing_symbol(job, &plan, &ignored))
        plan.crashing_symbol = find_crashing_symbol(job->program, function_options(job, &plan));
    return callgrind_command(job, &plan, NULL);
}
