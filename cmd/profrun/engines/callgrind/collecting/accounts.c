#include "engines/callgrind/collecting/accounts.h"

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

/* Warns of calls that no dump separates. That matters if `skip` or `count` should keep only some of them, or if each
 * should have a file of its own. */
static void warn_of_joined_calls(const Collector *collector, const RegionAccount *region, const ThreadAccount *account)
{
    const Region *keys = region->keys;
    const Tally *call = &account->call;
    Arena *arena = collector->job->arena;
    Caveats *caveats = &collector->measurement->caveats;
    bool is_divided = place_of(keys, account->first_number) != place_of(keys, account->last_number) ||
                      (call->calls > 1 && (collector->job->profile->separate & SEPARATE_CALLS));
    if (call->recursive_calls > 0 && is_divided)
        WARN_OF_REGION(arena, *caveats, LOST_CALLS, name_of(collector, region),
                       ": its function was called under `within` while it was already running further up, and "
                       "callgrind cannot keep such a call apart, so those calls are kept or skipped together; measure "
                       "a function that does not recurse, or use markers");
    else if ((call->calls - call->recursive_calls > 1 || is_divided) && collector->plan->spans_threads)
        counting_warn_of_overlap(collector->job, name_of(collector, region), is_divided || !region->plan->spans_threads,
                                 collector->measurement);
    else if (is_divided)
        WARN_OF_REGION(
            arena, *caveats, LOST_CALLS, name_of(collector, region),
            ": a signal handler made one of its calls during another, so the two are kept or skipped together");
}

bool accounts_end_call(Collector *collector, RegionAccount *region, const ThreadState *thread, Error *error)
{
    ThreadAccount *account = account_of(collector, region, thread);
    Tally *call = &account->call;
    accounts_number_calls(region, account);
    warn_of_joined_calls(collector, region, account);
    /* A call with no number is the remainder of one that was open when instrumentation began. */
    Count number = account->first_number ? account->first_number : region->calls_seen;
    account->first_number = account->last_number = account->numbered_calls = 0;
    bool ok = true;
    if (place_of(region->keys, number) == CALL_WANTED) {
        if (call->calls > 0 && (collector->job->profile->separate & SEPARATE_CALLS))
            ok = books_store_call(&collector->books, (size_t)(region - collector->regions.items), number, call, error);
        /* A region with copies has its calls in `pending` already. */
        ok = ok &&
             (region->plan->real_calls.used_roles || tally_move(pending_of(collector, region, thread), call, error));
    }
    tally_release(call);
    return ok;
}

void accounts_zero(Collector *collector, pid_t pid, int64_t number)
{
    if (number == EVERY_THREAD)
        markers_settle_calls(collector->markers, false);
    books_zero(&collector->books, pid, number);
}

bool accounts_close_windows(Collector *collector, pid_t pid, Error *error)
{
    EACH (thread, collector->threads) {
        for (size_t i = 0; thread->pid == pid && i < collector->regions.count; i++) {
            RegionAccount *region = &collector->regions.items[i];
            ThreadAccount *account = &thread->accounts[i];
            if (account->is_window_open && !account->is_inherited)
                counting_warn_of_open_window(collector->job, region->keys, collector->measurement);
            account->is_window_open = false;
            account->visits.count = 0;
            if (!accounts_end_call(collector, region, thread, error))
                return false;
        }
        thread->markers = thread->pid == pid ? 0 : thread->markers;
    }
    return true;
}

bool accounts_end_process(Collector *collector, pid_t pid, Error *error)
{
    if (!accounts_close_windows(collector, pid, error) || !books_end_process(&collector->books, pid, error))
        return false;
    EACH (thread, collector->threads)
        if (thread->pid == pid)
            arena_release(&thread->arena);
    KEEP_THOSE(collector->threads, thread, thread->pid != pid);
    return true;
}

static const char *why_empty(const Collector *collector, const RegionAccount *region)
{
    const char *why = counting_why_empty(collector->job, &collector->plan->counting, region->plan->target,
                                         region->calls_seen, collector->measurement->began_at != NULL);
    /* A toggle does not see a function that the kernel enters. */
    return collector->plan->toggles
               ? format(collector->job->arena, "%s (running as a signal handler is not a call)", why)
               : why;
}

static bool add_region(Collector *collector, RegionAccount *region, Result measured, Error *error)
{
    Count known_calls = measured.tally.calls;
    if (!books_close_region(&collector->books, (size_t)(region - collector->regions.items), &measured, error))
        return false;
    if (region->marker >= 0 && !region->plan->counts_calls)
        measured.tally.calls = known_calls;
    else if (region->plan->target->kind == REGION_PROGRAM)
        measured.tally.calls = tally_has_cost(&measured.tally);
    else if (region->keys->lines.count)
        measured.tally.calls = UNKNOWN_CALLS;
    if (!tally_has_cost(&measured.tally) && !measured.why_empty && (region->marker < 0 || measured.tally.calls == 0))
        measured.why_empty = why_empty(collector, region);
    /* callgrind counts calls even while collection is off. */
    const CallgrindPlan *plan = collector->plan;
    measured.inner_calls_are_bounds = region->marker >= 0
                                          ? collector->markers->table->calls_leaked
                                          : collector->job->profile->collect_atstart == NO ||
                                                (plan->counting.macros & MACRO_TOGGLE) ||
                                                (plan->splitter.depth == 0 && !region->plan->selector.everything);
    PUSH(collector->job->arena, collector->measurement->regions, measured);
    return true;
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
    if (!collector->plan->counting.uses_markers && !collector->markers_appeared) {
        EACH (region, collector->regions)
            if (region->marker < 0 &&
                !add_region(collector, region,
                            (Result){.name = region->keys->name.text, .optional = region->keys->optional == YES},
                            error))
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
