#include "engines/callgrind/collector.h"

#include "costs/reader.h"

/* What was open at a fork. A child's first dump begins at the block count where its parent's last ended. */
typedef struct {
    uint64_t block, thread;
} InheritanceKey;

typedef struct {
    InheritanceKey key;
    uint64_t markers;
    int64_t *depths;
} Inheritance;

void collector_init(Collector *collector, const Job *job, Method *method, Markers *markers, Measurement *measurement)
{
    *collector = (Collector){job, method, markers, measurement, .inheritances = TABLE(InheritanceKey, Inheritance)};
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

static Lane *lane_for(Collector *collector, pid_t pid, const Header *header)
{
    EACH (lane, collector->lanes)
        if (lane->pid == pid && lane->thread == header->thread)
            return lane;
    Lane lane = {.pid = pid, .thread = header->thread};
    lane.accounts = NEW(&lane.arena, Account, collector->ledgers.count);
    const Inheritance *inherited =
        table_get(&collector->inheritances, &(InheritanceKey){header->first_block, (uint64_t)header->thread});
    lane.markers = inherited ? inherited->markers : 0;
    for (size_t i = 0; inherited && i < collector->ledgers.count; i++)
        lane.accounts[i].depth = inherited->depths[i];
    PUSH(&collector->arena, collector->lanes, lane);
    return &collector->lanes.items[collector->lanes.count - 1];
}

static void bequeath(Collector *collector, const Lane *lane, const Header *header)
{
    Inheritance *left = table_put(&collector->arena, &collector->inheritances,
                                  &(InheritanceKey){header->last_block, (uint64_t)lane->thread});
    left->markers = lane->markers;
    left->depths = NEW(&collector->arena, int64_t, collector->ledgers.count);
    for (size_t i = 0; i < collector->ledgers.count; i++)
        left->depths[i] = lane->accounts[i].depth;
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

bool collector_is_satisfied(const Collector *collector)
{
    EACH (ledger, collector->ledgers)
        if (!has_its_count(ledger))
            return false;
    return true;
}

static bool is_open(const Collector *collector, const Ledger *ledger, const Lane *lane, const Account *account)
{
    if (has_its_count(ledger))
        return false;
    if (ledger->marker >= 0)
        return lane->markers >> ledger->marker & 1;
    return ledger->cut->spans_threads ? account->depth > 0 : !collector->markers_appeared;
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

static bool split_dump(Collector *collector, Lane *lane, const char *path, Error *error)
{
    SCRATCH(arena);
    VECTOR(SplitRequest) requests = {0};
    VECTOR(Tally *) destinations = {0};
    for (size_t i = 0; i < collector->ledgers.count; i++) {
        const Ledger *ledger = &collector->ledgers.items[i];
        if (!is_open(collector, ledger, lane, &lane->accounts[i]))
            continue;
        PUSH(&arena, requests, (SplitRequest){.selector = &ledger->cut->selector});
        if (ledger->cut->counter.used_roles)
            PUSH(&arena, requests, (SplitRequest){.selector = &ledger->cut->counter, .counts_only = true});
        while (destinations.count < requests.count)
            PUSH(&arena, destinations, destination(collector, ledger, &lane->accounts[i]));
    }
    bool ok =
        requests.count == 0 || split_file(&collector->method->splitter, path, requests.items, requests.count, error);
    for (size_t i = 0; i < requests.count; i++) {
        Tally *tally = &requests.items[i].tally;
        if (requests.items[i].counts_only)
            *tally = (Tally){.calls = tally->calls};
        ok = ok && tally_move(destinations.items[i], tally, error);
        tally_release(tally);
    }
    return ok;
}

static bool is_among(Entries entries, const char *symbol)
{
    EACH (entry, entries)
        if (strings_contain(entry->symbols, symbol))
            return true;
    return false;
}

static bool end_call(Collector *collector, Ledger *ledger, Account *account, Error *error)
{
    return !is_held_back(collector, ledger) || accounts_end_call(collector, ledger, account, error);
}

static bool on_entering(Collector *collector, Ledger *ledger, Account *account, const char *symbol, Error *error)
{
    const Target *target = ledger->cut->target;
    if (account->depth > 0 && is_among(target->to, symbol)) {
        account->depth = 0;
        if (!end_call(collector, ledger, account, error))
            return false;
    }
    if (account->depth == 0 && is_among(target->from, symbol)) {
        account->depth = 1;
        account->has_opened = true;
        destination(collector, ledger, account)->calls += !has_its_count(ledger);
    } else if (is_among(target->from, symbol)) {
        WARN(collector->job->arena, collector->measurement->warnings,
             "region '%s': its `from` function was entered while the window was open, so windows interleave; they "
             "count as one, and nothing is counted twice",
             ledger->name);
    }
    account->depth += ledger->cut->dumps_before && is_among(target->functions, symbol);
    return true;
}

static bool on_leaving(Collector *collector, Ledger *ledger, Account *account, const char *symbol, Error *error)
{
    if (!(ledger->cut->counts_calls || ledger->cut->spans_threads) || !is_among(ledger->cut->target->functions, symbol))
        return true;
    account->depth -= account->depth > 0;
    return account->depth > 0 || end_call(collector, ledger, account, error);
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
        if ((entered && !on_entering(collector, ledger, &lane->accounts[i], entered, error)) ||
            (left && !on_leaving(collector, ledger, &lane->accounts[i], left, error)))
            return false;
    }
    if (entered && is_fork_function(entered))
        bequeath(collector, lane, header);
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

bool collector_take(Collector *collector, pid_t pid, const char *path, DumpKind *kind, Error *error)
{
    Header header;
    *kind = DUMP_OTHER;
    if (!read_header(path, &header, error))
        return false;
    collector->dumps += !collector_is_satisfied(collector) && counts_against_limit(header.trigger);
    Lane *lane = lane_for(collector, pid, &header);
    return split_dump(collector, lane, path, error) && follow_trigger(collector, lane, &header, kind, error);
}
