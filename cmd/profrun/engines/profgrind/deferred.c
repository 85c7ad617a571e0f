#include "engines/profgrind/deferred.h"

#include "engines/profgrind/notices.h"

static Deferred *find(const CountedProcess *process, size_t region, bool is_inherited)
{
    EACH (deferred, process->deferred)
        if (deferred->region == region && deferred->is_inherited == is_inherited)
            return deferred;
    return NULL;
}

Deferred *deferred_of(CountsReader *reader, CountedProcess *process, size_t region, bool is_inherited)
{
    if (!find(process, region, is_inherited))
        PUSH(&reader->naming.arena, process->deferred, (Deferred){region, .is_inherited = is_inherited});
    return find(process, region, is_inherited);
}

static Tally *held_in_books(CountsReader *reader, size_t region)
{
    return &AT(reader->books.regions, region)->held;
}

bool deferred_settle_heap(CountsReader *reader, CountedProcess *process, bool is_final, Error *error)
{
    EACH (deferred, process->deferred) {
        Tally *held = deferred->is_inherited ? &deferred->held : held_in_books(reader, deferred->region);
        if (is_final && !tally_join_process(held, &deferred->held_now, error))
            return false;
        tally_release(&deferred->held_now);
    }
    return true;
}

bool deferred_take_child(CountsReader *reader, CountedProcess *child, CountedProcess *parent, AccountEntry account,
                         Tally *into, Error *error)
{
    Deferred *deferred = find(child, account.region, true);
    if (!deferred)
        return true;
    child->was_awaited = true;
    deferred->costs.elsewhere = (Elsewhere){.in_programs = deferred->costs.costs.totals[0]};
    Tally *held =
        account.is_inherited ? &find(parent, account.region, true)->held : held_in_books(reader, account.region);
    if (!tally_move(into, &deferred->costs, error) || !tally_join_process(held, &deferred->held, error))
        return false;
    *deferred = child->deferred.items[--child->deferred.count];
    return true;
}

void deferred_warn_of_unawaited(CountsReader *reader, const CountedProcess *process)
{
    EACH (deferred, process->deferred) {
        const char *name = deferred->is_inherited ? shown_name(reader, deferred->region) : NULL;
        if (name)
            WARN_OF_REGION(reader->job->arena, reader->measurement->caveats, LOST_PROGRAM,
                           reader->job->tests ? NULL : name,
                           "%s starts another program and does not wait for it, so that work is not in it; set "
                           "`children: no` if that is meant, or `children: {skip: NAME}` for one program",
                           reader->job->tests ? "a test" : "");
    }
}

void deferred_release(CountedProcess *process)
{
    EACH (deferred, process->deferred) {
        tally_release(&deferred->costs);
        tally_release(&deferred->held_now);
        tally_release(&deferred->held);
    }
}
