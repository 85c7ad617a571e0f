#include "engines/books.h"

static void release_accounts(Accounts *accounts)
{
    tally_release(&accounts->pending);
    tally_release(&accounts->kept);
}

static void release_thread(const Books *books, ThreadBook *thread)
{
    for (size_t i = 0; i < books->regions.count; i++)
        release_accounts(&thread->accounts[i]);
    arena_release(&thread->arena);
}

void books_release(Books *books)
{
    EACH (thread, books->threads)
        release_thread(books, thread);
    EACH (region, books->regions) {
        release_accounts(&region->ended);
        tally_release(&region->held);
    }
    arena_release(&books->arena);
}

Tally *books_pending(Books *books, size_t region, pid_t pid, int64_t thread)
{
    EACH (known, books->threads)
        if (known->pid == pid && known->number == thread)
            return &known->accounts[region].pending;
    ThreadBook added = {.pid = pid, .number = thread};
    added.accounts = NEW(&added.arena, Accounts, books->regions.count);
    PUSH(&books->arena, books->threads, added);
    return &added.accounts[region].pending;
}

/* Work on other threads brings callers that ran nothing in the region, as a window does. */
static void trim(const Books *books, const RegionBook *region, const Events *events, Tally *tally)
{
    if (region->is_timed || tally->elsewhere.on_threads)
        costs_drop_idle_callers(&tally->costs, books->has_exact_calls);
    books->tidy(&tally->costs);
    if (events->count)
        costs_choose_events(&tally->costs, events);
}

static bool store_part(const Books *books, const RegionBook *region, RegionPart part, Tally *tally, Strings *files,
                       Error *error)
{
    if (!tally_has_cost(tally) || !region->name)
        return true;
    trim(books, region, &books->events_of_parts, tally);
    part.region = region->name;
    part.costs = &tally->costs;
    part.calls = tally->calls > 0 ? tally->calls : UNKNOWN_CALLS;
    const PartStore *parts = &books->execution->parts;
    const char *path = parts->add(parts->self, &part, error);
    if (path && files)
        PUSH(books->execution->job->arena, *files, path);
    return path != NULL;
}

bool books_store_call(Books *books, size_t region, Count number, Tally *call, Error *error)
{
    SCRATCH(arena);
    RegionBook *book = AT(books->regions, region);
    int leading = books->events.count ? MAX(events_find(&call->costs.events, books->events.names[0]), 0) : 0;
    PUSH(&books->arena, book->call_costs, (CallCost){number, call->costs.totals[leading]});
    return store_part(books, book, (RegionPart){.label = format(&arena, "call-%lld", (long long)number)}, call, NULL,
                      error);
}

static bool is_meant(const ThreadBook *thread, pid_t pid, int64_t number)
{
    return (!pid || thread->pid == pid) && (number == EVERY_THREAD || thread->number == number);
}

static bool keep_pending(Accounts *accounts, Tally *sum, Error *error)
{
    return tally_add(sum, &accounts->pending, error) && tally_move(&accounts->kept, &accounts->pending, error);
}

bool books_label(Books *books, pid_t pid, int64_t thread, const char *label, Strings *files, Error *error)
{
    SCRATCH(arena);
    if (!label || !*label)
        label = format(&arena, "dump-%lld", (long long)++books->unlabelled_dumps);
    bool ok = true;
    for (size_t i = 0; ok && i < books->regions.count; i++) {
        RegionBook *region = &books->regions.items[i];
        Tally sum = {0};
        ok = pid || keep_pending(&region->ended, &sum, error);
        EACH (book, books->threads)
            ok = ok && (!is_meant(book, pid, thread) || keep_pending(&book->accounts[i], &sum, error));
        ok = ok && store_part(books, region, (RegionPart){.label = label, .is_urgent = true}, &sum, files, error);
        tally_release(&sum);
    }
    return ok;
}

void books_zero(Books *books, pid_t pid, int64_t thread)
{
    for (size_t i = 0; i < books->regions.count; i++) {
        if (!pid)
            tally_release(&books->regions.items[i].ended.pending);
        EACH (book, books->threads)
            if (is_meant(book, pid, thread))
                tally_release(&book->accounts[i].pending);
    }
}

static bool join_accounts(Accounts *into, Accounts *from, Error *error)
{
    return tally_move(&into->kept, &from->kept, error) && tally_move(&into->pending, &from->pending, error);
}

static bool end_thread(Books *books, RegionBook *region, const ThreadBook *thread, Tally *of_process, Error *error)
{
    SCRATCH(arena);
    unsigned separate = books->execution->job->profile->separate;
    Accounts *accounts = &thread->accounts[region - books->regions.items];
    Tally sum = {0};
    bool ok = true;
    if (separate & (SEPARATE_THREADS | SEPARATE_PROCESSES))
        ok = tally_add(&sum, &accounts->kept, error) && tally_add(&sum, &accounts->pending, error);
    ok = ok && tally_add(of_process, &sum, error);
    if (ok && (separate & SEPARATE_THREADS)) {
        const char *process =
            thread->pid == books->measurement->outcome.pid ? "" : format(&arena, "pid-%d.", thread->pid);
        const char *label = format(&arena, "%sthread-%lld", process, (long long)thread->number);
        ok = store_part(books, region, (RegionPart){.label = label}, &sum, NULL, error);
    }
    tally_release(&sum);
    return ok && join_accounts(&region->ended, accounts, error);
}

bool books_end_process(Books *books, pid_t pid, Error *error)
{
    SCRATCH(arena);
    bool ok = true;
    EACH (region, books->regions) {
        Tally sum = {0};
        EACH (thread, books->threads)
            ok = ok && (thread->pid != pid || end_thread(books, region, thread, &sum, error));
        if (books->execution->job->profile->separate & SEPARATE_PROCESSES)
            ok = ok &&
                 store_part(books, region, (RegionPart){.label = format(&arena, "pid-%d", pid)}, &sum, NULL, error);
        tally_release(&sum);
    }
    EACH (thread, books->threads)
        if (thread->pid == pid)
            release_thread(books, thread);
    KEEP_THOSE(books->threads, thread, thread->pid != pid);
    return ok;
}

static int compare_call_costs(const void *a_pointer, const void *b_pointer)
{
    const CallCost *a = a_pointer, *b = b_pointer;
    return a->cost != b->cost ? ORDER(a->cost, b->cost) : ORDER(b->number, a->number);
}

static CallSpread spread_of(RegionBook *region)
{
    size_t count = region->call_costs.count;
    if (count == 0)
        return (CallSpread){0};
    SORT(region->call_costs, compare_call_costs);
    const CallCost *sorted = region->call_costs.items;
    Count below = sorted[(count - 1) / 2].cost, above = sorted[count / 2].cost;
    return (CallSpread){sorted[0].cost, below + (above - below) / 2, sorted[count - 1].cost, sorted[count - 1].number};
}

bool books_close_region(Books *books, size_t region, Result *measured, Error *error)
{
    RegionBook *book = AT(books->regions, region);
    EACH (thread, books->threads)
        if (!join_accounts(&book->ended, &thread->accounts[region], error))
            return false;
    if (!tally_move(&book->ended.kept, &book->ended.pending, error) ||
        !tally_move(&book->ended.kept, &book->held, error))
        return false;
    trim(books, book, &books->events, &book->ended.kept);
    measured->tally = book->ended.kept;
    measured->per_call = spread_of(book);
    book->ended.kept = (Tally){0};
    return true;
}
