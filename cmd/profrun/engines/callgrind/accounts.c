/* Where a lane's costs go: to calls, labelled dumps, threads, processes, and at last the region. */
#include "engines/advice.h"
#include "engines/callgrind/collector.h"

static bool has_cost(const Tally *tally)
{
    return tally->costs.functions.count > 0 && tally->costs.totals[0] > 0;
}

/* A window's dumps also hold the calls that were open above it, in which nothing ran. */
static void trim(const Ledger *ledger, Tally *tally)
{
    costs_clamp_calls(&tally->costs);
    if (ledger->cut->spans_threads || ledger->marker >= 0)
        costs_drop_idle_callers(&tally->costs);
}

static bool keep_piece(const Collector *collector, const Ledger *ledger, Piece piece, Tally *tally, Strings *files,
                       Error *error)
{
    if (!has_cost(tally) || (ledger->marker < 0 && collector->markers_appeared))
        return true;
    trim(ledger, tally);
    piece.region = ledger->name;
    piece.costs = &tally->costs;
    piece.calls = tally->calls > 0 ? tally->calls : -1;
    const char *path = collector->job->keep_piece(collector->job->keeper, &piece, error);
    if (path && files)
        PUSH(collector->job->arena, *files, path);
    return path != NULL;
}

void accounts_number_calls(Ledger *ledger, Account *account)
{
    Count unnumbered = account->call.calls - account->numbered_calls;
    if (unnumbered == 0)
        return;
    account->first_number = account->first_number ? account->first_number : ledger->calls_seen + 1;
    account->last_number = ledger->calls_seen += unnumbered;
    account->numbered_calls = account->call.calls;
}

/* Where a call's number lies: -1 if it is skipped, 0 if it is wanted, and 1 if it is past the count. */
static int place_of(const Region *region, Count number)
{
    if (region->skip && number <= region->skip)
        return -1;
    return region->count && number > region->skip + region->count;
}

/* No dump lies between these calls. That matters only where they should have gone different ways. */
static void warn_of_joined_calls(const Collector *collector, const Ledger *ledger, const Account *account)
{
    const Region *region = ledger->cut->target->region;
    const Tally *call = &account->call;
    Arena *arena = collector->job->arena;
    Strings *warnings = &collector->measurement->warnings;
    bool is_divided = place_of(region, account->first_number) != place_of(region, account->last_number) ||
                      (call->calls > 1 && (collector->job->profile->separate & SEPARATE_CALLS));
    if (call->recursive_calls > 0 && is_divided)
        WARN(arena, *warnings,
             "region '%s': its function was called under `within` while it was already running further up, and "
             "callgrind cannot cut at such a call, so those calls are kept or skipped together; measure a function "
             "that does not recurse, or use markers",
             ledger->name);
    else if (call->calls > 1 && collector->method->spans_threads)
        WARN(arena, *warnings,
             "region '%s': its calls interleave, on several threads or with a signal handler's, so those that overlap "
             "make one window; %s",
             ledger->name,
             is_divided || !ledger->cut->spans_threads ? "they are kept or skipped together"
                                                       : "nothing is counted twice");
    else if (is_divided)
        WARN(arena, *warnings,
             "region '%s': a signal handler made one of its calls during another, so the two are kept or skipped "
             "together",
             ledger->name);
}

bool accounts_end_call(Collector *collector, Ledger *ledger, Account *account, Error *error)
{
    SCRATCH(arena);
    Tally *call = &account->call;
    accounts_number_calls(ledger, account);
    warn_of_joined_calls(collector, ledger, account);
    /* With no number, this is the rest of a call that was open when instrumentation began. */
    Count number = account->first_number ? account->first_number : ledger->calls_seen;
    account->first_number = account->last_number = account->numbered_calls = 0;
    bool ok = true;
    if (place_of(ledger->cut->target->region, number) == 0) {
        if (call->calls > 0 && (collector->job->profile->separate & SEPARATE_CALLS)) {
            PUSH(&collector->arena, ledger->call_costs, (CallCost){number, call->costs.totals[0]});
            ok = keep_piece(collector, ledger, (Piece){.label = format(&arena, "call-%lld", (long long)number)}, call,
                            NULL, error);
        }
        ok = ok && tally_move(&account->pending, call, error);
    }
    tally_release(call);
    return ok;
}

static bool is_meant(const Lane *lane, pid_t pid, int64_t thread)
{
    return (!pid || lane->pid == pid) && (thread < 0 || lane->thread == thread);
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

bool accounts_label(Collector *collector, pid_t pid, int64_t thread, const char *label, Strings *files, Error *error)
{
    SCRATCH(arena);
    if (!label || !*label)
        label = format(&arena, "dump-%lld", (long long)++collector->unlabelled_dumps);
    if (thread < 0)
        settle_marker_calls(collector, true);
    bool ok = true;
    for (size_t i = 0; ok && i < collector->ledgers.count; i++) {
        Ledger *ledger = &collector->ledgers.items[i];
        Tally sum = {0};
        if (!pid)
            ok = tally_add(&sum, &ledger->pending, error) && tally_move(&ledger->kept, &ledger->pending, error);
        EACH (lane, collector->lanes)
            if (ok && is_meant(lane, pid, thread))
                ok = tally_add(&sum, &lane->accounts[i].pending, error) &&
                     tally_move(&lane->accounts[i].kept, &lane->accounts[i].pending, error);
        ok = ok && keep_piece(collector, ledger, (Piece){.label = label, .is_urgent = true}, &sum, files, error);
        tally_release(&sum);
    }
    return ok;
}

void accounts_zero(Collector *collector, pid_t pid, int64_t thread)
{
    if (thread < 0)
        settle_marker_calls(collector, false);
    for (size_t i = 0; i < collector->ledgers.count; i++) {
        if (!pid)
            tally_release(&collector->ledgers.items[i].pending);
        EACH (lane, collector->lanes)
            if (is_meant(lane, pid, thread))
                tally_release(&lane->accounts[i].pending);
    }
}

bool accounts_close_windows(Collector *collector, pid_t pid, Error *error)
{
    EACH (lane, collector->lanes) {
        for (size_t i = 0; lane->pid == pid && i < collector->ledgers.count; i++) {
            Ledger *ledger = &collector->ledgers.items[i];
            Account *account = &lane->accounts[i];
            if (account->is_window_open && !account->is_inherited)
                WARN(collector->job->arena, collector->measurement->warnings,
                     "region '%s': the window was still open when the program ended, since '%s' was not reached; the "
                     "end closed it",
                     ledger->name, ledger->cut->target->region->to.items[0].text);
            account->is_window_open = false;
            account->visits.count = 0;
            if (!accounts_end_call(collector, ledger, account, error))
                return false;
        }
        lane->markers = lane->pid == pid ? 0 : lane->markers;
    }
    return true;
}

static bool close_account(Collector *collector, Ledger *ledger, const Lane *lane, Tally *of_process, Error *error)
{
    SCRATCH(arena);
    unsigned separate = collector->job->profile->separate;
    Account *account = &lane->accounts[ledger - collector->ledgers.items];
    Tally sum = {0};
    bool ok = true;
    if (separate & (SEPARATE_THREADS | SEPARATE_PROCESSES))
        ok = tally_add(&sum, &account->kept, error) && tally_add(&sum, &account->pending, error);
    if (separate & SEPARATE_THREADS) {
        const char *process =
            lane->pid == collector->measurement->outcome.pid ? "" : format(&arena, "pid-%d.", lane->pid);
        ok = ok && keep_piece(collector, ledger,
                              (Piece){.label = format(&arena, "%sthread-%lld", process, (long long)lane->thread)}, &sum,
                              NULL, error);
    }
    ok = ok && tally_move(of_process, &sum, error) && tally_move(&ledger->kept, &account->kept, error) &&
         tally_move(&ledger->pending, &account->pending, error);
    tally_release(&sum);
    return ok;
}

bool accounts_end_process(Collector *collector, pid_t pid, Error *error)
{
    SCRATCH(arena);
    bool ok = accounts_close_windows(collector, pid, error);
    EACH (ledger, collector->ledgers) {
        Tally sum = {0};
        EACH (lane, collector->lanes)
            ok = ok && (lane->pid != pid || close_account(collector, ledger, lane, &sum, error));
        if (collector->job->profile->separate & SEPARATE_PROCESSES)
            ok =
                ok && keep_piece(collector, ledger, (Piece){.label = format(&arena, "pid-%d", pid)}, &sum, NULL, error);
        tally_release(&sum);
    }
    size_t kept = 0;
    for (size_t i = 0; ok && i < collector->lanes.count; i++) {
        if (collector->lanes.items[i].pid == pid)
            arena_release(&collector->lanes.items[i].arena);
        else
            collector->lanes.items[kept++] = collector->lanes.items[i];
    }
    collector->lanes.count = ok ? kept : collector->lanes.count;
    return ok;
}

static int compare_call_costs(const void *a_pointer, const void *b_pointer)
{
    const CallCost *a = a_pointer, *b = b_pointer;
    return a->cost != b->cost ? ORDER(a->cost, b->cost) : ORDER(b->number, a->number);
}

static CallSpread spread_of(Ledger *ledger)
{
    size_t count = ledger->call_costs.count;
    if (count == 0)
        return (CallSpread){0};
    SORT(ledger->call_costs, compare_call_costs);
    const CallCost *sorted = ledger->call_costs.items;
    Count below = sorted[(count - 1) / 2].cost, above = sorted[count / 2].cost;
    return (CallSpread){sorted[0].cost, below + (above - below) / 2, sorted[count - 1].cost, sorted[count - 1].number};
}

static const char *why_empty(const Collector *collector, const Ledger *ledger)
{
    const Job *job = collector->job;
    const Target *target = ledger->cut->target;
    if (ledger->calls_seen > 0 && ledger->calls_seen <= target->region->skip)
        return format(job->arena, "it had only %s, and `skip` is %lld", counted(job->arena, ledger->calls_seen, "call"),
                      (long long)target->region->skip);
    if (!collector->measurement->began_at && collector->method->beginning == BEGIN_ON_REQUEST)
        return "`instr-atstart` is no, and nothing started instrumentation: no CALLGRIND_START_INSTRUMENTATION ran, "
               "and no `profrun ctl start`";
    if (!collector->measurement->began_at && job->profile->start == START_AT_FUNCTION)
        return format(job->arena, "instrumentation never began, because '%s' was never called",
                      job->profile->start_functions.items[0].text);
    if (job->profile->collect_atstart == NO && !collector->method->uses_markers)
        return "`collect-atstart` is no, and no CALLGRIND_TOGGLE_COLLECT switched collection on in it";
    if (target->kind == REGION_PROGRAM || target->kind == REGION_MARKER)
        return "no counts of it were left";
    bool is_partial = job->profile->start == START_NO || job->profile->start == START_AT_FUNCTION;
    /* A toggle does not see a function that the kernel enters. */
    return format(job->arena, "%s%s%s", why_never_called(job->arena, target),
                  is_partial ? " while instrumentation was on" : "",
                  collector->method->toggles ? " (running as a signal handler is not a call)" : "");
}

static bool add_region(Collector *collector, Ledger *ledger, Measured region, Error *error)
{
    Count marker_calls = region.tally.calls;
    if (!tally_move(&ledger->kept, &ledger->pending, error))
        return false;
    trim(ledger, &ledger->kept);
    region.tally = ledger->kept;
    ledger->kept = (Tally){0};
    region.spread = spread_of(ledger);
    if (ledger->marker >= 0 && !ledger->cut->counts_calls)
        region.tally.calls = marker_calls;
    else if (ledger->cut->target->kind == REGION_PROGRAM)
        region.tally.calls = has_cost(&region.tally);
    if (!has_cost(&region.tally) && !region.why_empty && (ledger->marker < 0 || region.tally.calls == 0))
        region.why_empty = why_empty(collector, ledger);
    /* callgrind counts calls even while collection is off. */
    const Method *method = collector->method;
    region.inner_calls_are_bounds =
        ledger->marker >= 0 ? collector->markers->table->calls_leaked
                            : collector->job->profile->collect_atstart == NO || (method->macros & MACRO_TOGGLE) ||
                                  (method->splitter.depth == 0 && !ledger->cut->selector.everything);
    PUSH(collector->job->arena, collector->measurement->regions, region);
    return true;
}

bool accounts_finish(Collector *collector, Error *error)
{
    while (collector->lanes.count)
        if (!accounts_end_process(collector, collector->lanes.items[0].pid, error))
            return false;
    if (!collector->method->uses_markers && !collector->markers_appeared) {
        EACH (ledger, collector->ledgers)
            if (ledger->marker < 0 &&
                !add_region(collector, ledger,
                            (Measured){ledger->name, .optional = ledger->cut->target->region->optional == YES}, error))
                return false;
        return true;
    }
    MarkerRegions regions = markers_regions(collector->job, collector->markers, &collector->measurement->warnings);
    size_t next = collector->ledgers.items[0].marker < 0;
    EACH (marked, regions)
        if (!add_region(collector, &collector->ledgers.items[next++], marked->region, error))
            return false;
    return true;
}
