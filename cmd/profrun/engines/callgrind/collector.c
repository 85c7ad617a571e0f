#include "engines/callgrind/collector.h"

void collector_init(Collector *collector, const Job *job, Method *method, Markers *markers, Measurement *measurement)
{
    *collector = (Collector){job, method, markers, measurement, .dumps = 0};
    lanes_init(collector);
    bool implicit = job->targets->implicit;
    EACH (cut, method->cuts) {
        const Region *region = cut->target->region;
        if (!(implicit && method->uses_markers))
            PUSH(&collector->arena, collector->ledgers,
                 (Ledger){cut, region->name.text,
                          .marker = region->marker.text ? (int)markers_index(markers, region) : -1});
    }
    for (int i = 0; implicit && (method->uses_markers || method->may_meet_markers) && i < PROFRUN_MOST_MARKERS; i++)
        PUSH(&collector->arena, collector->ledgers, (Ledger){.cut = &method->cuts.items[0], .marker = i});
}

void collector_release(Collector *collector)
{
    EACH (lane, collector->lanes) {
        for (size_t i = 0; i < collector->ledgers.count; i++) {
            tally_release(&lane->accounts[i].call);
            tally_release(&lane->accounts[i].pending);
            tally_release(&lane->accounts[i].kept);
        }
        arena_release(&lane->arena);
    }
    EACH (ledger, collector->ledgers) {
        tally_release(&ledger->pending);
        tally_release(&ledger->kept);
    }
    arena_release(&collector->arena);
}

static bool counts_calls(const Collector *collector, const Ledger *ledger)
{
    return ledger->cut->counts_calls || (ledger->marker >= 0 && (collector->job->profile->separate & SEPARATE_CALLS));
}

static bool has_its_count(const Ledger *ledger)
{
    const Region *region = ledger->cut->target->region;
    return region->count && ledger->calls_seen >= region->skip + region->count;
}

static bool have_their_counts(const Collector *collector)
{
    EACH (ledger, collector->ledgers)
        if (!has_its_count(ledger))
            return false;
    return true;
}

bool collector_is_satisfied(const Collector *collector)
{
    EACH (ledger, collector->ledgers)
        if (ledger->has_forked)
            return false;
    return have_their_counts(collector);
}

/* Whether nothing more can count on this lane. */
static bool is_over(const Ledger *ledger, const Account *account)
{
    return has_its_count(ledger) && !account->first_number;
}

bool collector_has_open_window(const Collector *collector, pid_t pid)
{
    EACH (lane, collector->lanes)
        for (size_t i = 0; lane->pid == pid && i < collector->ledgers.count; i++)
            if (lane->accounts[i].is_window_open && !is_over(&collector->ledgers.items[i], &lane->accounts[i]))
                return true;
    return false;
}

static bool may_be_open(const Collector *collector, const Ledger *ledger, const Lane *lane, const Account *account)
{
    if (is_over(ledger, account))
        return false;
    if (ledger->marker >= 0)
        return lane->markers >> ledger->marker & 1;
    return ledger->cut->spans_threads ? account->is_window_open || account->visits.count : !collector->markers_appeared;
}

/* A window of `threads: all` is held back too, until it is known how many calls it took in. */
static bool is_held_back(const Collector *collector, const Ledger *ledger)
{
    return counts_calls(collector, ledger) || ledger->cut->counter.used_roles;
}

static Tally *destination(const Collector *collector, const Ledger *ledger, Account *account)
{
    return is_held_back(collector, ledger) ? &account->call : &account->pending;
}

static bool is_in_call(const Account *account)
{
    EACH (visit, account->visits)
        if (visit->is_call)
            return true;
    return false;
}

/* Learns which visits are calls of the region from what ran during them. */
static void judge_visits(Account *account, const SplitRequest *found)
{
    if (found->has_run && account->visits.count && (found->tally.calls > 0 || !is_in_call(account)))
        account->visits.items[account->visits.count - 1].is_call = true;
}

/* callgrind dumps only at a function's outermost entry. */
static void warn_of_recursion(const Collector *collector, const Ledger *ledger, const Account *account)
{
    const Region *region = ledger->cut->target->region;
    WARN(
        collector->job->arena, collector->measurement->warnings,
        "region '%s': its `%s` function, '%s', was entered while it was already running, by recursion or from a signal "
        "handler; callgrind does not see that, so a window %s. Choose a function that does not recurse, or use markers",
        ledger->name, account->is_window_open ? "to" : "from",
        (account->is_window_open ? region->to : region->from).items[0].text,
        account->is_window_open ? "stayed open too long" : "is missing");
}

/* What one region wants of one dump, as places among the requests, or -1. */
typedef struct {
    int costs, calls, recursion;
} Wanted;
typedef VECTOR(SplitRequest) SplitRequests;

static int add_request(Arena *arena, SplitRequests *requests, bool is_wanted, const Selector *selector, SplitKind kind)
{
    if (!is_wanted)
        return -1;
    PUSH(arena, *requests, (SplitRequest){.selector = selector, .kind = kind});
    return (int)requests->count - 1;
}

static bool take_split(Collector *collector, Ledger *ledger, Account *account, Wanted wanted, SplitRequest *results,
                       Error *error)
{
    if (wanted.recursion >= 0 && results[wanted.recursion].tally.recursive_calls > 0)
        warn_of_recursion(collector, ledger, account);
    if (wanted.costs < 0)
        return true;
    Tally *costs = &results[wanted.costs].tally;
    judge_visits(account, &results[wanted.calls >= 0 ? wanted.calls : wanted.costs]);
    if (wanted.calls >= 0) {
        if (!is_in_call(account))
            return true;
        costs->calls = results[wanted.calls].tally.calls;
        costs->recursive_calls = results[wanted.calls].tally.recursive_calls;
    }
    return tally_move(destination(collector, ledger, account), costs, error);
}

static bool split_dump(Collector *collector, Lane *lane, const char *path, Error *error)
{
    SCRATCH(arena);
    SplitRequests requests = {0};
    Wanted *wanted = NEW(&arena, Wanted, collector->ledgers.count);
    for (size_t i = 0; i < collector->ledgers.count; i++) {
        const Ledger *ledger = &collector->ledgers.items[i];
        const Account *account = &lane->accounts[i];
        const Cut *cut = ledger->cut;
        bool is_open = may_be_open(collector, ledger, lane, account);
        wanted[i].costs = add_request(&arena, &requests, is_open, &cut->selector, SPLIT_COSTS);
        wanted[i].calls =
            add_request(&arena, &requests, is_open && cut->counter.used_roles, &cut->counter, SPLIT_CALLS);
        wanted[i].recursion = add_request(&arena, &requests, cut->from.used_roles && !is_over(ledger, account),
                                          is_open ? &cut->to : &cut->from, SPLIT_RECURSION);
    }
    if (requests.count == 0)
        return true;
    bool ok = split_file(&collector->method->splitter, path, requests.items, requests.count, error);
    for (size_t i = 0; ok && i < collector->ledgers.count; i++)
        ok = take_split(collector, &collector->ledgers.items[i], &lane->accounts[i], wanted[i], requests.items, error);
    EACH (request, requests)
        tally_release(&request->tally);
    return ok;
}

static bool end_call(Collector *collector, Ledger *ledger, Account *account, Error *error)
{
    return !is_held_back(collector, ledger) || accounts_end_call(collector, ledger, account, error);
}

static bool on_entering(Collector *collector, Ledger *ledger, Lane *lane, Account *account, const char *symbol,
                        Error *error)
{
    const Target *target = ledger->cut->target;
    if (account->is_window_open && entries_have_symbol(target->to, symbol)) {
        account->is_window_open = false;
        if (!end_call(collector, ledger, account, error))
            return false;
    }
    if (is_over(ledger, account))
        return true;
    if (!account->is_window_open && entries_have_symbol(target->from, symbol)) {
        account->is_window_open = true;
        account->is_inherited = false;
        destination(collector, ledger, account)->calls++;
    } else if (entries_have_symbol(target->from, symbol)) {
        WARN(collector->job->arena, collector->measurement->warnings,
             "region '%s': its `from` function was entered while the window was open, so windows interleave; they "
             "count as one, and nothing is counted twice",
             ledger->name);
    }
    if (ledger->cut->dumps_before && entries_have_symbol(target->functions, symbol))
        PUSH(&lane->arena, account->visits, (Visit){intern(symbol), cut_visits_are_calls(ledger->cut)});
    return true;
}

/* A dump does not say which thread left, so the latest visit ends. */
static void end_visit(const Collector *collector, const Ledger *ledger, Visits *visits, Name symbol)
{
    Visit *latest = NULL;
    EACH (visit, *visits) {
        if (visit->symbol && visit->symbol != symbol)
            continue;
        if (latest && latest->is_call != visit->is_call)
            WARN(collector->job->arena, collector->measurement->warnings,
                 "region '%s': its calls interleave with calls on other threads that are not the region's, so a window "
                 "may have ended late; drop `threads: all`",
                 ledger->name);
        latest = visit;
    }
    if (latest)
        memmove(latest, latest + 1, (size_t)(visits->items + --visits->count - latest) * sizeof *latest);
}

static bool on_leaving(Collector *collector, Ledger *ledger, Account *account, const char *symbol, Error *error)
{
    if (!(ledger->cut->counts_calls || ledger->cut->spans_threads) ||
        !entries_have_symbol(ledger->cut->target->functions, symbol))
        return true;
    end_visit(collector, ledger, &account->visits, intern(symbol));
    return is_in_call(account) || end_call(collector, ledger, account, error);
}

static void on_fork(Collector *collector, Lane *lane)
{
    lane->has_forked = true;
    for (size_t i = 0; i < collector->ledgers.count; i++) {
        Ledger *ledger = &collector->ledgers.items[i];
        accounts_number_calls(ledger, &lane->accounts[i]);
        ledger->has_forked |= lane->accounts[i].first_number > ledger->cut->target->region->skip;
    }
}

static bool on_markers(Collector *collector, Lane *lane, uint64_t markers, Error *error)
{
    collector->markers_appeared = true;
    for (size_t i = 0; i < collector->ledgers.count; i++) {
        Ledger *ledger = &collector->ledgers.items[i];
        if (ledger->marker < 0 || !((lane->markers ^ markers) >> ledger->marker & 1))
            continue;
        if (!ledger->name)
            ledger->name = markers_region_name(collector->job, collector->markers, (size_t)ledger->marker);
        if (markers >> ledger->marker & 1)
            lane->accounts[i].call.calls = counts_calls(collector, ledger);
        else if (!end_call(collector, ledger, &lane->accounts[i], error))
            return false;
    }
    lane->markers = markers;
    return true;
}

static bool on_request(Collector *collector, Lane *lane, const char *request, Error *error)
{
    const char *label = after(request, ": "), *markers = label ? after(label, PROFRUN_REQUEST_MARKERS) : NULL;
    if (markers)
        return on_markers(collector, lane, strtoull(markers, NULL, 16), error);
    if (label && equal(label, PROFRUN_REQUEST_ZERO)) {
        accounts_zero(collector, lane->pid, lane->thread);
        return true;
    }
    return accounts_label(collector, lane->pid, lane->thread, label, NULL, error);
}

static bool follow_trigger(Collector *collector, Lane *lane, const Header *header, DumpKind *kind, Error *error)
{
    const char *entered = after(header->trigger, "--dump-before="), *left = after(header->trigger, "--dump-after=");
    const char *request = after(header->trigger, "Client Request");
    if (request)
        return on_request(collector, lane, request, error);
    for (size_t i = 0; i < collector->ledgers.count; i++) {
        Ledger *ledger = &collector->ledgers.items[i];
        if ((entered && !on_entering(collector, ledger, lane, &lane->accounts[i], entered, error)) ||
            (left && !on_leaving(collector, ledger, &lane->accounts[i], left, error)))
            return false;
    }
    if (entered && is_fork_function(entered))
        on_fork(collector, lane);
    if (entered && is_exec_function(entered))
        *kind = DUMP_AT_EXEC;
    if (equal(header->trigger, "Program termination"))
        *kind = DUMP_AT_END;
    return true;
}

/* A program is not stopped for starting many processes. */
static bool counts_against_limit(const char *trigger)
{
    const char *entered = after(trigger, "--dump-before=");
    if (entered)
        return !is_fork_function(entered) && !is_exec_function(entered);
    return starts_with(trigger, "--dump-after=") || starts_with(trigger, "Client Request");
}

bool collector_take(Collector *collector, pid_t pid, const char *path, bool is_replay, DumpKind *kind, Error *error)
{
    Header header;
    *kind = DUMP_OTHER;
    if (!read_header(path, &header, error))
        return false;
    Lane *lane = lane_for(collector, pid, &header);
    lane_follow_birth(collector, lane, header.trigger);
    if (!is_replay || equal(header.trigger, "Program termination")) {
        collector->dumps += !have_their_counts(collector) && counts_against_limit(header.trigger);
        if (!split_dump(collector, lane, path, error) || !follow_trigger(collector, lane, &header, kind, error))
            return false;
    }
    lanes_bequeath(collector, pid, &header);
    return true;
}
