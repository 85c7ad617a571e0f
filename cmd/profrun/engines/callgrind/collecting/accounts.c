#include "engines/callgrind/collecting/accounts.h"

#include "analysis/stubs.h"
#include "engines/advice.h"

static bool has_cost(const Tally *tally)
{
    return tally->costs.functions.count > 0 && tally->costs.totals[0] > 0;
}

/* A window's dumps also hold the calls that were open above it, in which nothing ran. */
static void trim(const RegionAccount *region, Tally *tally)
{
    costs_clamp_calls(&tally->costs);
    if (region->plan->spans_threads || region->marker >= 0 || region->keys->hooks)
        costs_drop_idle_callers(&tally->costs);
    costs_skip_stubs(&tally->costs);
}

static bool store_part(const Collector *collector, const RegionAccount *region, RegionPart part, Tally *tally,
                       Strings *files, Error *error)
{
    if (!has_cost(tally) || (region->marker < 0 && collector->markers_appeared))
        return true;
    trim(region, tally);
    part.region = region->name;
    part.costs = &tally->costs;
    part.calls = tally->calls > 0 ? tally->calls : UNKNOWN_CALLS;
    const char *path = collector->parts.add(collector->parts.self, &part, error);
    if (path && files)
        PUSH(collector->job->arena, *files, path);
    return path != NULL;
}

void accounts_number_calls(RegionAccount *region, ThreadAccount *account)
{
    Count unnumbered = account->call.calls - account->numbered_calls;
    if (unnumbered == 0)
        return;
    account->first_number = account->first_number ? account->first_number : region->calls_seen + 1;
    account->last_number = region->calls_seen += unnumbered;
    account->numbered_calls = account->call.calls;
}

typedef enum { CALL_SKIPPED, CALL_WANTED, CALL_PAST_COUNT } CallPlace;

static CallPlace place_of(const Region *keys, Count number)
{
    if (keys->skip && number <= keys->skip)
        return CALL_SKIPPED;
    return keys->count && number > keys->skip + keys->count ? CALL_PAST_COUNT : CALL_WANTED;
}

/* No dump lies between these calls. That matters only where they should have gone different ways. */
static void warn_of_joined_calls(const Collector *collector, const RegionAccount *region, const ThreadAccount *account)
{
    const Region *keys = region->keys;
    const Tally *call = &account->call;
    Arena *arena = collector->job->arena;
    Strings *warnings = &collector->measurement->warnings;
    bool is_divided = place_of(keys, account->first_number) != place_of(keys, account->last_number) ||
                      (call->calls > 1 && (collector->job->profile->separate & SEPARATE_CALLS));
    if (call->recursive_calls > 0 && is_divided)
        WARN(arena, *warnings,
             "region '%s': its function was called under `within` while it was already running further up, and "
             "callgrind cannot keep such a call apart, so those calls are kept or skipped together; measure a function "
             "that does not recurse, or use markers",
             region->name);
    else if ((call->calls - call->recursive_calls > 1 || is_divided) && collector->plan->spans_threads)
        WARN(arena, *warnings,
             "region '%s': its calls interleave, on several threads or with a signal handler's, so those that overlap "
             "make one window; %s",
             region->name,
             is_divided || !region->plan->spans_threads ? "they are kept or skipped together"
                                                        : "nothing is counted twice");
    else if (is_divided)
        WARN(arena, *warnings,
             "region '%s': a signal handler made one of its calls during another, so the two are kept or skipped "
             "together",
             region->name);
}

bool accounts_end_call(Collector *collector, RegionAccount *region, ThreadAccount *account, Error *error)
{
    SCRATCH(arena);
    Tally *call = &account->call;
    accounts_number_calls(region, account);
    warn_of_joined_calls(collector, region, account);
    /* With no number, this is the rest of a call that was open when instrumentation began. */
    Count number = account->first_number ? account->first_number : region->calls_seen;
    account->first_number = account->last_number = account->numbered_calls = 0;
    bool ok = true;
    if (place_of(region->keys, number) == CALL_WANTED) {
        if (call->calls > 0 && (collector->job->profile->separate & SEPARATE_CALLS)) {
            PUSH(&collector->arena, region->call_costs, (CallCost){number, call->costs.totals[0]});
            ok = store_part(collector, region, (RegionPart){.label = format(&arena, "call-%lld", (long long)number)},
                            call, NULL, error);
        }
        /* A region with copies has its calls in `pending` already. */
        ok = ok && (region->plan->real_calls.used_roles || tally_move(&account->pending, call, error));
    }
    tally_release(call);
    return ok;
}

static bool is_meant(const ThreadState *thread, pid_t pid, int64_t number)
{
    return (!pid || thread->pid == pid) && (number == EVERY_THREAD || thread->number == number);
}

/* The marker library counts calls itself, so its table must follow what is kept and dropped. */
static void settle_marker_calls(const Collector *collector, bool keeps)
{
    for (size_t i = 0; i < markers_count(collector->markers); i++) {
        ProfrunMarker *marker = &collector->markers->table->markers[i];
        if (keeps)
            marker->kept_calls = marker->calls;
        else
            marker->calls = marker->kept_calls;
    }
}

bool accounts_label(Collector *collector, pid_t pid, int64_t number, const char *label, Strings *files, Error *error)
{
    SCRATCH(arena);
    if (!label || !*label)
        label = format(&arena, "dump-%lld", (long long)++collector->unlabelled_dumps);
    if (number == EVERY_THREAD)
        settle_marker_calls(collector, true);
    bool ok = true;
    for (size_t i = 0; ok && i < collector->regions.count; i++) {
        RegionAccount *region = &collector->regions.items[i];
        Tally sum = {0};
        if (!pid)
            ok = tally_add(&sum, &region->pending, error) && tally_move(&region->kept, &region->pending, error);
        EACH (thread, collector->threads)
            if (ok && is_meant(thread, pid, number))
                ok = tally_add(&sum, &thread->accounts[i].pending, error) &&
                     tally_move(&thread->accounts[i].kept, &thread->accounts[i].pending, error);
        ok = ok && store_part(collector, region, (RegionPart){.label = label, .is_urgent = true}, &sum, files, error);
        tally_release(&sum);
    }
    return ok;
}

void accounts_zero(Collector *collector, pid_t pid, int64_t number)
{
    if (number == EVERY_THREAD)
        settle_marker_calls(collector, false);
    for (size_t i = 0; i < collector->regions.count; i++) {
        if (!pid)
            tally_release(&collector->regions.items[i].pending);
        EACH (thread, collector->threads)
            if (is_meant(thread, pid, number))
                tally_release(&thread->accounts[i].pending);
    }
}

bool accounts_close_windows(Collector *collector, pid_t pid, Error *error)
{
    EACH (thread, collector->threads) {
        for (size_t i = 0; thread->pid == pid && i < collector->regions.count; i++) {
            RegionAccount *region = &collector->regions.items[i];
            ThreadAccount *account = &thread->accounts[i];
            if (account->is_window_open && !account->is_inherited && region->keys->to.count)
                WARN(collector->job->arena, collector->measurement->warnings,
                     "region '%s': the window was still open when the program ended, since '%s' was not reached; the "
                     "end closed it",
                     region->name, region->keys->to.items[0].text);
            account->is_window_open = false;
            account->visits.count = 0;
            if (!accounts_end_call(collector, region, account, error))
                return false;
        }
        thread->markers = thread->pid == pid ? 0 : thread->markers;
    }
    return true;
}

static bool close_account(Collector *collector, RegionAccount *region, const ThreadState *thread, Tally *of_process,
                          Error *error)
{
    SCRATCH(arena);
    unsigned separate = collector->job->profile->separate;
    ThreadAccount *account = &thread->accounts[region - collector->regions.items];
    Tally sum = {0};
    bool ok = true;
    if (separate & (SEPARATE_THREADS | SEPARATE_PROCESSES))
        ok = tally_add(&sum, &account->kept, error) && tally_add(&sum, &account->pending, error);
    if (separate & SEPARATE_THREADS) {
        const char *process =
            thread->pid == collector->measurement->outcome.pid ? "" : format(&arena, "pid-%d.", thread->pid);
        ok =
            ok && store_part(collector, region,
                             (RegionPart){.label = format(&arena, "%sthread-%lld", process, (long long)thread->number)},
                             &sum, NULL, error);
    }
    ok = ok && tally_move(of_process, &sum, error) && tally_move(&region->kept, &account->kept, error) &&
         tally_move(&region->pending, &account->pending, error);
    tally_release(&sum);
    return ok;
}

bool accounts_end_process(Collector *collector, pid_t pid, Error *error)
{
    SCRATCH(arena);
    bool ok = accounts_close_windows(collector, pid, error);
    EACH (region, collector->regions) {
        Tally sum = {0};
        EACH (thread, collector->threads)
            ok = ok && (thread->pid != pid || close_account(collector, region, thread, &sum, error));
        if (collector->job->profile->separate & SEPARATE_PROCESSES)
            ok = ok &&
                 store_part(collector, region, (RegionPart){.label = format(&arena, "pid-%d", pid)}, &sum, NULL, error);
        tally_release(&sum);
    }
    size_t kept = 0;
    for (size_t i = 0; ok && i < collector->threads.count; i++) {
        if (collector->threads.items[i].pid == pid)
            arena_release(&collector->threads.items[i].arena);
        else
            collector->threads.items[kept++] = collector->threads.items[i];
    }
    collector->threads.count = ok ? kept : collector->threads.count;
    return ok;
}

static int compare_call_costs(const void *a_pointer, const void *b_pointer)
{
    const CallCost *a = a_pointer, *b = b_pointer;
    return a->cost != b->cost ? ORDER(a->cost, b->cost) : ORDER(b->number, a->number);
}

static CallSpread spread_of(RegionAccount *region)
{
    size_t count = region->call_costs.count;
    if (count == 0)
        return (CallSpread){0};
    SORT(region->call_costs, compare_call_costs);
    const CallCost *sorted = region->call_costs.items;
    Count below = sorted[(count - 1) / 2].cost, above = sorted[count / 2].cost;
    return (CallSpread){sorted[0].cost, below + (above - below) / 2, sorted[count - 1].cost, sorted[count - 1].number};
}

static const char *why_empty(const Collector *collector, const RegionAccount *region)
{
    const Job *job = collector->job;
    const Target *target = region->plan->target;
    if (region->calls_seen > 0 && region->calls_seen <= target->region->skip)
        return format(job->arena, "it had only %s, and `skip` is %lld", counted(job->arena, region->calls_seen, "call"),
                      (long long)target->region->skip);
    if (!collector->measurement->began_at && collector->plan->beginning == BEGIN_ON_REQUEST)
        return "`instr-atstart` is no, and nothing started instrumentation: no CALLGRIND_START_INSTRUMENTATION ran, "
               "and no `profrun ctl start`";
    if (!collector->measurement->began_at && job->profile->start == START_AT_FUNCTION)
        return format(job->arena, "instrumentation never began, because '%s' was never called",
                      job->profile->start_functions.items[0].text);
    if (job->profile->collect_atstart == NO && !collector->plan->uses_markers)
        return "`collect-atstart` is no, and no CALLGRIND_TOGGLE_COLLECT switched collection on in it";
    if (target->kind != REGION_FUNCTIONS && target->kind != REGION_WINDOW)
        return "no counts of it were left";
    bool is_partial = job->profile->start == START_NO || job->profile->start == START_AT_FUNCTION;
    /* A toggle does not see a function that the kernel enters. */
    return format(job->arena, "%s%s%s", why_never_called(job->arena, target),
                  is_partial ? " while instrumentation was on" : "",
                  collector->plan->toggles ? " (running as a signal handler is not a call)" : "");
}

static bool add_region(Collector *collector, RegionAccount *region, MeasuredRegion measured, Error *error)
{
    Count known_calls = measured.tally.calls;
    if (!tally_move(&region->kept, &region->pending, error))
        return false;
    trim(region, &region->kept);
    measured.tally = region->kept;
    region->kept = (Tally){0};
    measured.spread = spread_of(region);
    if ((region->marker >= 0 && !region->plan->counts_calls) || region->keys->hooks)
        measured.tally.calls = known_calls;
    else if (region->plan->target->kind == REGION_PROGRAM)
        measured.tally.calls = has_cost(&measured.tally);
    else if (region->keys->lines.count)
        measured.tally.calls = UNKNOWN_CALLS;
    if (!has_cost(&measured.tally) && !measured.why_empty && (region->marker < 0 || measured.tally.calls == 0))
        measured.why_empty = why_empty(collector, region);
    /* callgrind counts calls even while collection is off. */
    const CallgrindPlan *plan = collector->plan;
    measured.inner_calls_are_bounds =
        region->marker >= 0 ? collector->markers->table->calls_leaked
                            : collector->job->profile->collect_atstart == NO || (plan->macros & MACRO_TOGGLE) ||
                                  (plan->splitter.depth == 0 && !region->plan->selector.everything);
    PUSH(collector->job->arena, collector->measurement->regions, measured);
    return true;
}

bool accounts_hand_over(Collector *collector, MeasuredRegion test, Error *error)
{
    RegionAccount *region = AT(collector->regions, 0);
    EACH (thread, collector->threads) {
        ThreadAccount *account = &thread->accounts[0];
        account->is_window_open = false;
        if (!tally_move(&region->pending, &account->call, error) ||
            !tally_move(&region->pending, &account->pending, error) ||
            !tally_move(&region->kept, &account->kept, error))
            return false;
    }
    if (test.why_empty) {
        tally_release(&region->pending);
        tally_release(&region->kept);
    }
    return add_region(collector, region, test, error);
}

bool accounts_end_all(Collector *collector, Error *error)
{
    while (collector->threads.count)
        if (!accounts_end_process(collector, collector->threads.items[0].pid, error))
            return false;
    return true;
}

bool accounts_finish(Collector *collector, Error *error)
{
    if (!accounts_end_all(collector, error))
        return false;
    if (!collector->plan->uses_markers && !collector->markers_appeared) {
        EACH (region, collector->regions)
            if (region->marker < 0 &&
                !add_region(collector, region,
                            (MeasuredRegion){region->name, .optional = region->keys->optional == YES}, error))
                return false;
        return true;
    }
    MarkerRegions regions = markers_regions(collector->job, collector->markers, collector->measurement);
    /* Where markers turned up unannounced, the first account is that of the whole program. */
    size_t next = collector->regions.items[0].marker < 0 ? 1 : 0;
    EACH (marked, regions)
        if (!add_region(collector, &collector->regions.items[next++], marked->region, error))
            return false;
    return true;
}
