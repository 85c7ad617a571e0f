#include "engines/profgrind/reader.h"

#include "base/files.h"
#include "engines/profgrind/notices.h"
#include "symbols/line_table.h"

bool counts_reader_open(CountsReader *reader, PlanFile *plan_file, Measurement *measurement, Error *error)
{
    const Execution *execution = plan_file->execution;
    const ProfgrindPlan *plan = plan_file->plan;
    *reader = (CountsReader){.job = execution->job,
                             .plan = plan,
                             .plan_file = plan_file,
                             .markers = plan_file->markers,
                             .measurement = measurement,
                             .naming.plan_file = plan_file,
                             .books = {execution, measurement, .tidy = rows_tidy, .has_exact_calls = true},
                             .tests = {&reader->books, .measurement = measurement},
                             .processes = TABLE(int64_t, CountedProcess),
                             .begins_started = plan->settings.begins_started,
                             .has_started = plan->settings.begins_started};
    EACH (region, plan->regions)
        PUSH(&reader->books.arena, reader->books.regions,
             (RegionBook){.is_timed = region->planned.kind != KIND_CALLS && region->planned.kind != KIND_PROGRAM});
    return counts_file_create(&reader->file, path_join(execution->job->arena, execution->workspace, COUNTS_FILE),
                              error);
}

static void forget_program(CountedProcess *process)
{
    EACH (call, process->calls)
        tally_release(&call->tally);
    arena_release(&process->definitions.arena);
    *process = (CountedProcess){.pid = process->pid};
}

void counts_reader_close(CountsReader *reader)
{
    EACH_ROW (CountedProcess, process, reader->processes)
        forget_program(process);
    counts_file_close(&reader->file);
    arena_release(&reader->naming.arena);
    books_release(&reader->books);
}

static bool fail_on_damage(Error *error)
{
    return FAIL(error, "profgrind's counts are cut short or damaged; is the disk under TMPDIR full?");
}

void counts_reader_update_names(CountsReader *reader)
{
    for (size_t i = 0; i < reader->plan->regions.count; i++) {
        RegionBook *book = AT(reader->books.regions, i);
        if (!book->name || AT(reader->plan->regions, i)->planned.kind == KIND_PROGRAM)
            book->name = shown_name(reader, i);
    }
}

static void count_dump(CountsReader *reader, const char *remedy)
{
    const Job *job = reader->job;
    if (++reader->dumps > job->profile->max_dumps && !reader->measurement->stopped)
        reader->measurement->stopped =
            format(job->arena, "the program was stopped after %s dumps, the limit of `max-dumps`: %s",
                   with_commas(job->arena, job->profile->max_dumps), remedy);
}

static bool end_call(CountsReader *reader, CountedProcess *process, OpenCall *call, Error *error)
{
    size_t region = call->account.region;
    count_dump(reader, "`separate: [calls]` writes a file for each call; set `count`, or raise the limit");
    counts_reader_update_names(reader);
    bool ok =
        tally_add(books_pending(&reader->books, region, (pid_t)process->pid, call->thread), &call->tally, error) &&
        (reader->measurement->stopped ||
         books_store_call(&reader->books, region - AT(reader->plan->regions, region)->is_of_real_calls,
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

static bool end_program(CountsReader *reader, CountedProcess *process, Error *error)
{
    while (process->calls.count)
        if (!end_call(reader, process, process->calls.items, error))
            return false;
    notices_take_last(reader, process);
    forget_program(process);
    return true;
}

static bool end_process(CountsReader *reader, CountedProcess *process, Error *error)
{
    counts_reader_update_names(reader);
    return end_program(reader, process, error) && books_end_process(&reader->books, (pid_t)process->pid, error);
}

/* The program will want these, and valgrind takes a while to start. */
static bool prepare_objects(CountsReader *reader, Error *error)
{
    const Program *program = reader->job->program;
    for (int pass = 0; pass < 3; pass++)
        for (size_t i = 0; i < program->linked_count; i++) {
            const Object *object = program->objects.items[i];
            if (pass == !object->is_loader && !plan_file_describe(reader->plan_file, object->path, error))
                return false;
            if (pass == 2 && object->soname && starts_with(object->soname, "libc.so"))
                object_read_lines(object);
        }
    return true;
}

static bool begin_program(CountsReader *reader, CountedProcess *process, Error *error)
{
    reader->measurement->lost_counts |= process->is_running && process->may_hold_counts && !process->is_at_exec;
    if (!end_program(reader, process, error))
        return false;
    process->is_running = true;
    process->is_started = reader->begins_started;
    return reader->processes.count > 1 || prepare_objects(reader, error);
}

static bool take_object(CountsReader *reader, const char *path, Error *error)
{
    DescribedObject *described = plan_file_describe(reader->plan_file, path, error);
    if (described)
        described->has_run = true;
    return described != NULL;
}

static bool take_row(CountsReader *reader, CountedProcess *process, const RowEntry *row, Error *error)
{
    if (!rows_are_defined(&process->definitions, row))
        return fail_on_damage(error);
    uint32_t thread = rows_thread(&process->definitions, row);
    OpenCall *call = process->account.call ? open_call(process, process->account) : NULL;
    if (call)
        call->thread = thread;
    Tally *tally =
        call ? &call->tally : books_pending(&reader->books, process->account.region, (pid_t)process->pid, thread);
    rows_add(reader->job, &process->definitions, row, tally);
    return !tally->costs.overflowed || FAIL(error, "a count overflows 64 bits");
}

/* `label` is NULL for a zeroing. */
static bool take_dump(CountsReader *reader, pid_t pid, uint64_t number, const char *label, Error *error)
{
    int64_t thread = number ? (int64_t)number : EVERY_THREAD;
    if (!label) {
        books_zero(&reader->books, pid, thread);
        if (!reader->markers->table)
            counting_warn_of_zeroing(reader->job, &reader->plan->counting, reader->measurement);
        return true;
    }
    count_dump(reader, "each dump that the program asks for is a file; raise the limit");
    counts_reader_update_names(reader);
    return reader->measurement->stopped || books_label(&reader->books, pid, thread, label, NULL, error);
}

static bool take_entry(CountsReader *reader, const CountsEntry *entry, Error *error)
{
    CountedProcess *process = table_put(&reader->naming.arena, &reader->processes, &(int64_t){entry->pid});
    const uint64_t *number = entry->content;
    const AccountEntry *account = entry->content;
    if (!process->is_running && entry->kind != ENTRY_BEGAN)
        return fail_on_damage(error);
    switch (entry->kind) {
    case ENTRY_BEGAN:
        return begin_program(reader, process, error);
    case ENTRY_WANTS_OBJECT:
        return take_object(reader, entry->content, error);
    case ENTRY_PLACE:
        return rows_define_place(&reader->naming, &process->definitions, entry->content) || fail_on_damage(error);
    case ENTRY_CONTEXT:
        return rows_define_context(&reader->naming, &process->definitions, entry->content) || fail_on_damage(error);
    case ENTRY_ACCOUNT:
    case ENTRY_CALL_ENDED:
        if (account->region >= reader->plan->regions.count)
            return fail_on_damage(error);
        process->account = *account;
        return entry->kind == ENTRY_ACCOUNT || end_call(reader, process, open_call(process, *account), error);
    case ENTRY_ROW:
        return take_row(reader, process, entry->content, error);
    case ENTRY_LABEL:
    case ENTRY_ZERO:
        return take_dump(reader, entry->pid, *number, entry->kind == ENTRY_LABEL ? (const char *)(number + 1) : NULL,
                         error);
    case ENTRY_OBEYED:
        process->obeyed = *number;
        return true;
    case ENTRY_NOTICE:
        return notices_take(reader, process, *(const NoticeEntry *)entry->content) || fail_on_damage(error);
    case ENTRY_TEST_BEGAN:
        return reader->job->tests ? test_order_begin(&reader->tests, *number, error) : fail_on_damage(error);
    case ENTRY_TEST_ENDED:
        reader->tests.running--;
        return true;
    case ENTRY_EXECS:
    case ENTRY_EXEC_FAILED:
        process->is_at_exec = entry->kind == ENTRY_EXECS;
        process->at_end.count = process->is_at_exec ? process->at_end.count : 0;
        return true;
    case ENTRY_ENDED:
        return end_process(reader, process, error);
    }
    return fail_on_damage(error);
}

void counts_reader_follow(CountsReader *reader)
{
    for (CountsEntry entry; !reader->has_failed && counts_file_next(&reader->file, &entry);)
        reader->has_failed = !take_entry(reader, &entry, &reader->failure);
    if (reader->file.is_damaged && !reader->has_failed)
        reader->has_failed = !fail_on_damage(&reader->failure);
}

/* A copy has no calls that could be counted. So calls, and what they cost, are those of the region without copies. */
static bool take_real_calls(CountsReader *reader, const ToolRegion *region, Tally *tally, Error *error)
{
    Result real = {0};
    if (AT(reader->plan->regions, region->real_calls) != region &&
        !books_close_region(&reader->books, region->real_calls, &real, error))
        return false;
    tally->calls = region->target->region->lines.count ? UNKNOWN_CALLS : real.tally.calls;
    for (size_t event = 0; event < tally->costs.events.count; event++)
        tally->in_copies[event] = MAX(tally->costs.totals[event] - real.tally.costs.totals[event], 0);
    tally_release(&real.tally);
    return true;
}

static bool add_region(CountsReader *reader, size_t index, Result measured, Error *error)
{
    const ToolRegion *region = AT(reader->plan->regions, index);
    const PlanRegion *planned = &region->planned;
    Count begun = measured.tally.calls;
    bool ok = books_close_region(&reader->books, index, &measured, error) &&
              (!region->has_copies || take_real_calls(reader, region, &measured.tally, error));
    if (planned->kind == KIND_PROGRAM)
        measured.tally.calls = tally_has_cost(&measured.tally);
    else if (planned->kind == KIND_MARKER && !planned->skip && !planned->count)
        measured.tally.calls = begun;
    if (!tally_has_cost(&measured.tally) && !measured.why_empty &&
        (planned->kind != KIND_MARKER || !measured.tally.calls))
        measured.why_empty =
            counting_why_empty(reader->job, &reader->plan->counting, region->target,
                               (Count)reader->plan_file->board->numbered_calls[index], reader->has_started);
    PUSH(reader->job->arena, reader->measurement->regions, measured);
    return ok;
}

static bool add_regions(CountsReader *reader, Error *error)
{
    bool has_markers = reader->plan->counting.uses_markers || markers_have_appeared(reader);
    MarkerRegions markers =
        has_markers ? markers_regions(reader->job, reader->markers, reader->measurement) : (MarkerRegions){0};
    size_t next_marker = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < reader->plan->regions.count; i++) {
        const ToolRegion *region = &reader->plan->regions.items[i];
        const char *name = shown_name(reader, i);
        if (region->planned.kind == KIND_MARKER && next_marker < markers.count)
            ok = add_region(reader, i, markers.items[next_marker++].region, error);
        else if (region->planned.kind != KIND_MARKER && name)
            ok = add_region(reader, i, (Result){.name = name, .optional = region->target->region->optional == YES},
                            error);
    }
    return ok;
}

bool counts_reader_finish(CountsReader *reader, Error *error)
{
    if (reader->has_failed)
        return FAIL(error, "%s", reader->failure.message);
    if (!counts_file_is_whole(&reader->file))
        return fail_on_damage(error);
    EACH_ROW (CountedProcess, process, reader->processes)
        if (process->is_running && !end_process(reader, process, error))
            return false;
    return reader->job->tests ? test_order_finish(&reader->tests, error) : add_regions(reader, error);
}
