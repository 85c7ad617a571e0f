#include "engines/callgrind/collecting/collector.h"

#include "analysis/stubs.h"
#include "engines/callgrind/collecting/accounts.h"
#include "engines/callgrind/collecting/tests.h"
#include "engines/callgrind/collecting/threads.h"
#include "engines/callgrind/function_options.h"
#include "engines/callgrind/splitting/split.h"
#include "format/reader.h"

static void tidy(Costs *costs)
{
    costs_clamp_calls(costs);
    costs_skip_stubs(costs);
}

static void add_region(Collector *collector, const RegionPlan *plan, const char *name, int marker)
{
    const Region *keys = plan->target->region;
    PUSH(&collector->arena, collector->regions, (RegionAccount){plan, keys, .marker = marker});
    PUSH(&collector->books.arena, collector->books.regions,
         (RegionBook){name, .is_timed = plan->spans_threads || marker >= 0 || keys->hooks});
}

void collector_init(Collector *collector, const Execution *execution, CallgrindPlan *plan, Markers *markers,
                    Measurement *measurement)
{
    const Job *job = execution->job;
    *collector = (Collector){job, plan, markers, measurement, .books = {execution, measurement, .tidy = tidy}};
    collector->tests = test_order_open(&collector->books, measurement);
    threads_init(collector);
    bool implicit = job->targets->implicit;
    EACH (planned, plan->regions) {
        const Region *keys = planned->target->region;
        if (!(implicit && plan->counting.uses_markers))
            add_region(collector, planned, keys->name.text, keys->marker.text ? (int)markers_index(markers, keys) : -1);
    }
    const RegionPlan *first = AT(plan->regions, 0);
    for (int i = 0;
         implicit && (plan->counting.uses_markers || plan->counting.may_meet_markers) && i < PROFRUN_MAX_MARKERS; i++)
        add_region(collector, first, NULL, i);
}

void collector_release(Collector *collector)
{
    EACH (thread, collector->threads) {
        for (size_t i = 0; i < collector->regions.count; i++)
            tally_release(&thread->accounts[i].call);
        arena_release(&thread->arena);
    }
    books_release(&collector->books);
    arena_release(&collector->arena);
}

static bool counts_calls(const Collector *collector, const RegionAccount *region)
{
    return region->plan->counts_calls || (region->marker >= 0 && (collector->job->profile->separate & SEPARATE_CALLS));
}

static bool has_its_count(const RegionAccount *region)
{
    const Region *keys = region->keys;
    return keys->count && region->calls_seen >= keys->skip + keys->count;
}

static bool have_their_counts(const Collector *collector)
{
    if (collector->job->tests)
        return test_order_is_over(&collector->tests);
    EACH (region, collector->regions)
        if (!has_its_count(region))
            return false;
    return true;
}

bool collector_is_satisfied(const Collector *collector)
{
    EACH (region, collector->regions)
        if (region->has_forked)
            return false;
    return have_their_counts(collector);
}

/* Whether nothing more can count on this thread. */
static bool is_over(const RegionAccount *region, const ThreadAccount *account)
{
    return has_its_count(region) && !account->first_number;
}

static bool may_be_open(const Collector *collector, const RegionAccount *region, const ThreadState *thread,
                        const ThreadAccount *account, const char *trigger)
{
    if (collector->job->tests)
        return tests_want_dump(collector, thread, trigger);
    if (is_over(region, account))
        return false;
    if (region->marker >= 0)
        return thread->markers >> region->marker & 1;
    return region->plan->spans_threads ? account->is_window_open || account->visits.count
                                       : !collector->markers_appeared;
}

/* Whether costs wait in the thread's `call` before they go to the books. Besides counted calls, that holds for a window
 * of `threads: all`, until the number of its calls is known, and for a test, until its set-up can be told from its
 * body. */
static bool is_held_back(const Collector *collector, const RegionAccount *region)
{
    return counts_calls(collector, region) || region->plan->counter.used_roles || collector->job->tests;
}

static Tally *destination(Collector *collector, const RegionAccount *region, const ThreadState *thread)
{
    return is_held_back(collector, region) ? &account_of(collector, region, thread)->call
                                           : pending_of(collector, region, thread);
}

static bool is_in_call(const ThreadAccount *account)
{
    EACH (visit, account->visits)
        if (visit->is_call)
            return true;
    return false;
}

/* Learns which visits are calls of the region from what ran during them. */
static void judge_visits(ThreadAccount *account, const SplitRequest *found)
{
    if (found->has_run && account->visits.count && (found->tally.calls > 0 || !is_in_call(account)))
        account->visits.items[account->visits.count - 1].is_call = true;
}

/* callgrind dumps only at a function's outermost entry. */
static void warn_of_recursion(const Collector *collector, const RegionAccount *region, const ThreadAccount *account)
{
    const Region *keys = region->keys;
    WARN_OF_REGION(
        collector->job->arena, collector->measurement->caveats, LOST_CALLS, keys->name.text,
        ": its `%s` function, '%s', was entered while it was already running, by recursion or from a signal handler; "
        "callgrind does not see that, so a window %s. Choose a function that does not recurse, or use markers",
        account->is_window_open ? "to" : "from", (account->is_window_open ? keys->to : keys->from).items[0].text,
        account->is_window_open ? "stayed open too long" : "is missing");
}

/* What one region wants from one dump. Each field is an index into the requests, or -1. */
typedef struct {
    int costs, calls, recursion, with_copies;
} Wanted;
typedef VECTOR(SplitRequest) SplitRequests;

static int add_request(Arena *arena, SplitRequests *requests, bool is_wanted, const Selector *selector, SplitKind kind)
{
    if (!is_wanted)
        return -1;
    PUSH(arena, *requests, (SplitRequest){.selector = selector, .kind = kind});
    return (int)requests->count - 1;
}

static bool take_split(Collector *collector, RegionAccount *region, const ThreadState *thread, Wanted wanted,
                       SplitRequest *results, Error *error)
{
    ThreadAccount *account = account_of(collector, region, thread);
    if (wanted.recursion >= 0 && results[wanted.recursion].tally.recursive_calls > 0)
        warn_of_recursion(collector, region, account);
    if (wanted.costs < 0)
        return true;
    if (wanted.with_copies >= 0 &&
        !tally_move(pending_of(collector, region, thread), &results[wanted.with_copies].tally, error))
        return false;
    Tally *costs = &results[wanted.costs].tally;
    judge_visits(account, &results[wanted.calls >= 0 ? wanted.calls : wanted.costs]);
    if (wanted.calls >= 0) {
        if (!is_in_call(account))
            return true;
        costs->calls = results[wanted.calls].tally.calls;
        costs->recursive_calls = results[wanted.calls].tally.recursive_calls;
    }
    return tally_move(destination(collector, region, thread), costs, error);
}

/* Whether the region was open when a child called exec. The dump before exec does not show that call itself. So the
 * region counts as open if it ran with no call, because the child was forked inside it, or if one of libc's exec
 * functions ran in it. */
static bool is_open_at_exec(const SplitRequest *request)
{
    const Tally *tally = &request->tally;
    EACH_ROW (const Function, function, tally->costs.functions)
        if (function->self[0] > 0 && strstr(function->key.object, "/libc.so") &&
            starts_with(function->key.name, "exec"))
            return true;
    return request->has_run && tally->calls == 0;
}

static bool fail_on_damage(Error *error)
{
    return FAIL(error, "callgrind's output is cut short or damaged; is the disk under TMPDIR full?\n  %s",
                error->message);
}

static bool split_dump(Collector *collector, ThreadState *thread, const char *path, const char *trigger, Error *error)
{
    SCRATCH(arena);
    SplitRequests requests = {0};
    Wanted *wanted = NEW(&arena, Wanted, collector->regions.count);
    for (size_t i = 0; i < collector->regions.count; i++) {
        const RegionAccount *region = &collector->regions.items[i];
        const ThreadAccount *account = &thread->accounts[i];
        const RegionPlan *plan = region->plan;
        bool is_open = may_be_open(collector, region, thread, account, trigger);
        bool has_both = plan->real_calls.used_roles;
        wanted[i].costs =
            add_request(&arena, &requests, is_open, has_both ? &plan->real_calls : &plan->selector, SPLIT_COSTS);
        wanted[i].with_copies = add_request(&arena, &requests, is_open && has_both, &plan->selector, SPLIT_COSTS);
        wanted[i].calls =
            add_request(&arena, &requests, is_open && plan->counter.used_roles, &plan->counter, SPLIT_CALLS);
        wanted[i].recursion = add_request(&arena, &requests, plan->from.used_roles && !is_over(region, account),
                                          is_open ? &plan->to : &plan->from, SPLIT_RECURSION);
    }
    if (requests.count == 0)
        return true;
    bool ok =
        split_file(&collector->plan->splitter, path, requests.items, requests.count, error) || fail_on_damage(error);
    const char *entered = after(trigger, "--dump-before=");
    if (entered && is_exec_function(entered) && thread->pid != collector->measurement->outcome.pid)
        EACH (request, requests)
            request->tally.starts_program = is_open_at_exec(request);
    for (size_t i = 0; ok && i < collector->regions.count; i++)
        ok = take_split(collector, &collector->regions.items[i], thread, wanted[i], requests.items, error);
    EACH (request, requests)
        tally_release(&request->tally);
    return ok;
}

static bool end_call(Collector *collector, RegionAccount *region, const ThreadState *thread, Error *error)
{
    return !is_held_back(collector, region) || accounts_end_call(collector, region, thread, error);
}

static bool on_entering(Collector *collector, RegionAccount *region, ThreadState *thread, ThreadAccount *account,
                        const char *symbol, Error *error)
{
    const Target *target = region->plan->target;
    if (account->is_window_open && entries_have_symbol(target->to, symbol)) {
        account->is_window_open = false;
        if (!end_call(collector, region, thread, error))
            return false;
    }
    if (is_over(region, account))
        return true;
    if (!account->is_window_open && entries_have_symbol(target->from, symbol)) {
        account->is_window_open = true;
        account->is_inherited = false;
        destination(collector, region, thread)->calls++;
    } else if (entries_have_symbol(target->from, symbol)) {
        counting_warn_of_interleaving(collector->job, name_of(collector, region), collector->measurement);
    }
    if (region->plan->dumps_before && entries_have_symbol(target->functions, symbol))
        PUSH(&thread->arena, account->visits, (Visit){intern(symbol), visits_are_calls(region->plan)});
    return true;
}

/* A dump does not say which thread left the function, so the latest visit is taken to end. */
static void end_visit(const Collector *collector, const RegionAccount *region, Visits *visits, Name symbol)
{
    Visit *latest = NULL;
    EACH (visit, *visits) {
        if (visit->symbol && visit->symbol != symbol)
            continue;
        if (latest && latest->is_call != visit->is_call)
            WARN_OF_REGION(collector->job->arena, collector->measurement->caveats, LOST_BOUNDARY,
                           name_of(collector, region),
                           ": its calls interleave with calls on other threads that are not the region's, so a window "
                           "may have ended late; drop `threads: all`");
        latest = visit;
    }
    if (latest)
        memmove(latest, latest + 1, (size_t)(visits->items + --visits->count - latest) * sizeof *latest);
}

static bool on_leaving(Collector *collector, RegionAccount *region, const ThreadState *thread, const char *symbol,
                       Error *error)
{
    ThreadAccount *account = account_of(collector, region, thread);
    if (!(region->plan->counts_calls || region->plan->spans_threads) ||
        !entries_have_symbol(region->plan->target->functions, symbol))
        return true;
    end_visit(collector, region, &account->visits, intern(symbol));
    return is_in_call(account) || end_call(collector, region, thread, error);
}

static void on_fork(Collector *collector, ThreadState *thread)
{
    thread->has_forked = true;
    for (size_t i = 0; i < collector->regions.count; i++) {
        RegionAccount *region = &collector->regions.items[i];
        accounts_number_calls(region, &thread->accounts[i]);
        region->has_forked |= thread->accounts[i].first_number > region->keys->skip;
    }
}

static bool on_markers(Collector *collector, ThreadState *thread, uint64_t markers, Error *error)
{
    collector->markers_appeared = true;
    for (size_t i = 0; i < collector->regions.count; i++) {
        RegionAccount *region = &collector->regions.items[i];
        RegionBook *book = AT(collector->books.regions, i);
        if (region->marker < 0)
            book->name = NULL;
        if (region->marker < 0 || !((thread->markers ^ markers) >> region->marker & 1))
            continue;
        if (!book->name)
            book->name = markers_region_name(collector->job, collector->markers, (size_t)region->marker);
        if (markers >> region->marker & 1)
            thread->accounts[i].call.calls = counts_calls(collector, region);
        else if (!end_call(collector, region, thread, error))
            return false;
    }
    thread->markers = markers;
    return true;
}

static bool on_request(Collector *collector, ThreadState *thread, const char *request, Error *error)
{
    const char *label = after(request, ": "), *markers = label ? after(label, PROFRUN_REQUEST_MARKERS) : NULL;
    if (markers)
        return on_markers(collector, thread, strtoull(markers, NULL, 16), error);
    if (label && equal(label, PROFRUN_REQUEST_ZERO)) {
        accounts_zero(collector, thread->pid, thread->number);
        return true;
    }
    return books_label(&collector->books, thread->pid, thread->number, label, NULL, error);
}

static bool follow_trigger(Collector *collector, ThreadState *thread, const Header *header, DumpKind *kind,
                           Error *error)
{
    const char *entered = after(header->trigger, "--dump-before="), *left = after(header->trigger, "--dump-after=");
    const char *request = after(header->trigger, "Client Request");
    if (request)
        return on_request(collector, thread, request, error);
    if (collector->job->tests && !tests_follow(collector, thread, header->trigger, error))
        return false;
    for (size_t i = 0; i < collector->regions.count; i++) {
        RegionAccount *region = &collector->regions.items[i];
        if ((entered && !on_entering(collector, region, thread, &thread->accounts[i], entered, error)) ||
            (left && !on_leaving(collector, region, thread, left, error)))
            return false;
    }
    if (entered && is_fork_function(entered))
        on_fork(collector, thread);
    if (entered && is_exec_function(entered))
        *kind = DUMP_AT_EXEC;
    if (equal(header->trigger, "Program termination"))
        *kind = DUMP_AT_END;
    return true;
}

/* Dumps at fork and exec do not count against `max-dumps`, so a program is not stopped for starting many processes. */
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
        return fail_on_damage(error);
    if (header.caches[0] && header.caches[1] && header.caches[2] && !collector->measurement->caches)
        collector->measurement->caches =
            format(collector->job->arena, "I1 %s; D1 %s; LL %s", header.caches[0], header.caches[1], header.caches[2]);
    ThreadState *thread = threads_find(collector, pid, &header);
    threads_follow_birth(collector, thread, header.trigger);
    if (!is_replay || equal(header.trigger, "Program termination")) {
        collector->dumps += !have_their_counts(collector) && counts_against_limit(header.trigger);
        if (!split_dump(collector, thread, path, header.trigger, error) ||
            !follow_trigger(collector, thread, &header, kind, error))
            return false;
    }
    threads_save_for_child(collector, pid, &header);
    return true;
}
