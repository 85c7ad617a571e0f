#include "engines/profgrind/collector.h"

#include "base/files.h"
#include "engines/profgrind/notices.h"
#include "symbols/line_table.h"

bool collector_open(Collector *collector, PlanFile *plan_file, Measurement *measurement, Error *error)
{
    const Execution *execution = plan_file->execution;
    const ProfgrindPlan *plan = plan_file->plan;
    *collector = (Collector){.job = execution->job,
                             .plan = plan,
                             .plan_file = plan_file,
                             .markers = plan_file->markers,
                             .measurement = measurement,
                             .naming.plan_file = plan_file,
                             .books = {execution, measurement, .tidy = rows_tidy},
                             .tests = {&collector->books, .measurement = measurement},
                             .processes = TABLE(int64_t, CountedProcess),
                             .begins_started = plan->settings.begins_started,
                             .has_started = plan->settings.begins_started};
    EACH (region, plan->regions)
        PUSH(&collector->books.arena, collector->books.regions,
             (RegionBook){.is_timed = region->planned.kind != KIND_CALLS && region->planned.kind != KIND_PROGRAM});
    return counts_file_create(&collector->file, path_join(execution->job->arena, execution->workspace, COUNTS_FILE), error);
}

static void forget_program(CountedProcess *process)
{
    EACH (call, process->calls)
        tally_release(&call->tally);
    arena_release(&process->definitions.arena);
    *process = (CountedProcess){.pid = process->pid};
}

void collector_close(Collector *collector)
{
    EACH_ROW (CountedProcess, process, collector->processes)
        forget_program(process);
    counts_file_close(&collector->file);
    arena_release(&collector->naming.arena);
    books_release(&collector->books);
}

static bool fail_on_damage(Error *error)
{
    return FAIL(error, "profgrind's counts are cut short or damaged; is the disk under TMPDIR full?");
}

/* Markers get their names as the program reaches them. */
static void update_names(Collector *collector)
{
    for (size_t i = 0; i < collector->plan->regions.count; i++) {
        RegionBook *book = AT(collector->books.regions, i);
        if (!book->name || AT(collector->plan->regions, i)->planned.kind == KIND_PROGRAM)
            book->name = shown_name(collector, i);
    }
}

static void count_dump(Collector *collector, const char *remedy)
{
    const Job *job = collector->job;
    if (++collector->dumps > job->profile->max_dumps && !collector->measurement->stopped)
        collector->measurement->stopped = format(job->arena, "the program was stopped after %s dumps, the limit of `max-dumps`: %s",
                                                 with_commas(job->arena, job->profile->max_dumps), remedy);
}

static bool end_call(Collector *collector, CountedProcess *process, OpenCall *call, Error *error)
{
    size_t region = call->account.region;
    count_dump(collector, "`separate: [calls]` writes a file for each call; set `count`, or raise the limit");
    update_names(collector);
    bool ok = tally_add(books_pending(&collector->books, region, (pid_t)process->pid, call->thread), &call->tally, error) &&
              (collector->measurement->stopped ||
               books_store_call(&collector->books, region - AT(collector->plan->regions, region)->is_of_real_calls,
                                (Count)call->account.call, &call->tally, error));
    tally_release(&call->tally);
    *call = process->calls.items[--process->calls.count];
    return ok;
}

static OpenCall *open_call(CountedProcess *process, AccountEntry account)
{
    EACH (call, process->calls)
        if (call->account.region == account.region && call->account.call == account.call)
            return call;
    PUSH(&process->definitions.arena, process->calls, (OpenCall){.account = account});
    return AT(process->calls, process->calls.count - 1);
}

static bool end_program(Collector *collector, CountedProcess *process, Error *error)
{
    while (process->calls.count)
        if (!end_call(collector, process, process->calls.items, error))
            return false;
    notices_take_last(collector, process);
    forget_program(process);
    return true;
}

static bool end_process(Collector *collector, CountedProcess *process, Error *error)
{
    update_names(collector);
    return end_program(collector, process, error) && books_end_process(&collector->books, (pid_t)process->pid, error);
}

/* The program will want these, and valgrind takes a while to start. */
static bool prepare_objects(Collector *collector, Error *error)
{
    const Program *program = collector->job->program;
    for (int pass = 0; pass < 3; pass++)
        for (size_t i = 0; i < program->linked_count; i++) {
            const Object *object = program->objects.items[i];
            if (pass == !object->is_loader && !plan_file_describe(collector->plan_file, object->path, error))
                return false;
            if (pass == 2 && object->soname && starts_with(object->soname, "libc.so"))
                object_read_lines(object);
        }
    return true;
}

static bool begin_program(Collector *collector, CountedProcess *process, bool is_child, Error *error)
{
    collector->measurement->lost_counts |= process->is_running && process->may_hold_counts && !process->is_at_exec;
    if (!end_program(collector, process, error))
        return false;
    process->is_running = true;
    process->is_started = is_child ? collector->has_started && collector->begins_started : collector->begins_started;
    return collector->processes.count > 1 || prepare_objects(collector, error);
}

static bool take_row(Collector *collector, CountedProcess *process, const RowEntry *row, Error *error)
{
    if (!rows_are_defined(&process->definitions, row))
        return fail_on_damage(error);
    uint32_t thread = rows_thread(&process->definitions, row);
    OpenCall *call = process->account.call ? open_call(process, process->account) : NULL;
    if (call)
        call->thread = thread;
    Tally *tally = call ? &call->tally : books_pending(&collector->books, process->account.region, (pid_t)process->pid, thread);
    rows_add(collector->job, &process->definitions, row, tally);
    return !tally->costs.overflowed || FAIL(error, "a count overflows 64 bits");
}

/* `label` is NULL for a zeroing. */
static bool take_dump(Collector *collector, pid_t pid, uint64_t number, const char *label, Error *error)
{
    int64_t thread = number ? (int64_t)number : EVERY_THREAD;
    if (!label) {
        books_zero(&collector->books, pid, thread);
        if (!collector->markers->table)
            counting_warn_of_zeroing(collector->job, &collector->plan->counting, collector->measurement);
        return true;
    }
    count_dump(collector, "each dump that the program asks for is a file; raise the limit");
    update_names(collector);
    return collector->measurement->stopped || books_label(&collector->books, pid, thread, label, NULL, error);
}

static bool take_entry(Collector *collector, const CountsEntry *entry, Error *error)
{
    CountedProcess *process = table_put(&collector->naming.arena, &collector->processes, &(int64_t){entry->pid});
    const uint64_t *number = entry->content;
    const AccountEntry *account = entry->content;
    if (!process->is_running && entry->kind != ENTRY_BEGAN && entry->kind != ENTRY_FORKED)
        return fail_on_damage(error);
    switch (entry->kind) {
    case ENTRY_BEGAN:
    case ENTRY_FORKED:
        return begin_program(collector, process, entry->kind == ENTRY_FORKED, error);
    case ENTRY_WANTS_OBJECT:
        return plan_file_describe(collector->plan_file, entry->content, error);
    case ENTRY_PLACE:
        return rows_define_place(&collector->naming, &process->definitions, entry->content) || fail_on_damage(error);
    case ENTRY_CONTEXT:
        return rows_define_context(&collector->naming, &process->definitions, entry->content) || fail_on_damage(error);
    case ENTRY_ACCOUNT:
    case ENTRY_CALL_ENDED:
        if (account->region >= collector->plan->regions.count)
            return fail_on_damage(error);
        process->account = *account;
        return entry->kind == ENTRY_ACCOUNT || end_call(collector, process, open_call(process, *account), error);
    case ENTRY_ROW:
        return take_row(collector, process, entry->content, error);
    case ENTRY_LABEL:
    case ENTRY_ZERO:
        return take_dump(collector, entry->pid, *number, entry->kind == ENTRY_LABEL ? (const char *)(number + 1) : NULL, error);
    case ENTRY_OBEYED:
        process->obeyed = *number;
        return true;
    case ENTRY_NOTICE:
        return notices_take(collector, process, *(const NoticeEntry *)entry->content) || fail_on_damage(error);
    case ENTRY_TEST_BEGAN:
        return collector->job->tests ? test_order_begin(&collector->tests, *number, error) : fail_on_damage(error);
    case ENTRY_TEST_ENDED:
        collector->tests.running--;
        return true;
    case ENTRY_EXECS:
    case ENTRY_EXEC_FAILED:
        process->is_at_exec = entry->kind == ENTRY_EXECS;
        process->at_end.count = process->is_at_exec ? process->at_end.count : 0;
        return true;
    case ENTRY_ENDED:
        return end_process(collector, process, error);
    }
    return fail_on_damage(error);
}

void collector_follow(Collector *collector)
{
    for (CountsEntry entry; !collector->has_failed && counts_file_next(&collector->file, &entry);)
        collector->has_failed = !take_entry(collector, &entry, &collector->failure);
    if (collector->file.is_damaged && !collector->has_failed)
        collector->has_failed = !fail_on_damage(&collector->failure);
}

/* A copy has no calls that could be counted. So calls, and what they cost, are those of the region without copies. */
static bool take_real_calls(Collector *collector, const ToolRegion *region, Tally *tally, Error *error)
{
    MeasuredRegion real = {0};
    if (AT(collector->plan->regions, region->real_calls) != region &&
        !books_close_region(&collector->books, region->real_calls, &real, error))
        return false;
    tally->calls = region->target->region->lines.count ? UNKNOWN_CALLS : real.tally.calls;
    for (size_t event = 0; event < tally->costs.events.count; event++)
        tally->in_copies[event] = MAX(tally->costs.totals[event] - real.tally.costs.totals[event], 0);
    tally_release(&real.tally);
    return true;
}

static bool add_region(Collector *collector, size_t index, MeasuredRegion measured, Error *error)
{
    const ToolRegion *region = AT(collector->plan->regions, index);
    const PlanRegion *planned = &region->planned;
    Count begun = measured.tally.calls;
    bool ok = books_close_region(&collector->books, index, &measured, error) &&
              (!region->has_copies || take_real_calls(collector, region, &measured.tally, error));
    if (planned->kind == KIND_PROGRAM)
        measured.tally.calls = tally_has_cost(&measured.tally);
    else if (planned->kind == KIND_MARKER && !planned->skip && !planned->count)
        measured.tally.calls = begun;
    if (!tally_has_cost(&measured.tally) && !measured.why_empty && (planned->kind != KIND_MARKER || !measured.tally.calls))
        measured.why_empty = counting_why_empty(collector->job, &collector->plan->counting, region->target,
                                                (Count)collector->plan_file->board->numbered_calls[index],
                                                collector->has_started);
    PUSH(collector->job->arena, collector->measurement->regions, measured);
    return ok;
}

static bool add_regions(Collector *collector, Error *error)
{
    bool has_markers = collector->plan->counting.uses_markers || markers_have_appeared(collector);
    MarkerRegions markers =
        has_markers ? markers_regions(collector->job, collector->markers, collector->measurement) : (MarkerRegions){0};
    size_t next_marker = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < collector->plan->regions.count; i++) {
        const ToolRegion *region = &collector->plan->regions.items[i];
        const char *name = shown_name(collector, i);
        if (region->planned.kind == KIND_MARKER && next_marker < markers.count)
            ok = add_region(collector, i, markers.items[next_marker++].region, error);
        else if (region->planned.kind != KIND_MARKER && name)
            ok = add_region(collector, i, (MeasuredRegion){name, .optional = region->target->region->optional == YES}, error);
    }
    return ok;
}

bool collector_finish(Collector *collector, Error *error)
{
    if (collector->has_failed)
        return FAIL(error, "%s", collector->failure.message);
    if (!counts_file_is_whole(&collector->file))
        return fail_on_damage(error);
    EACH_ROW (CountedProcess, process, collector->processes)
        if (process->is_running && !end_process(collector, process, error))
            return false;
    return collector->job->tests ? test_order_finish(&collector->tests, error) : add_regions(collector, error);
}
