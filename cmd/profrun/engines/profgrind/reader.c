#include "engines/profgrind/reader.h"

#include "base/files.h"
#include "engines/profgrind/deferred.h"
#include "engines/profgrind/notices.h"
#include "engines/profgrind/results.h"
#include "engines/profgrind/tests.h"
#include "symbols/line_table.h"

static Events those_that_add_up(const Events *events)
{
    Events kept = {0};
    for (size_t i = 0; i < events->count; i++)
        if (!equal(events->names[i], "peak") && !equal(events->names[i], "unfreed"))
            kept.names[kept.count++] = events->names[i];
    return kept;
}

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
                             .books = {execution, measurement, .tidy = rows_tidy, .has_exact_calls = true,
                                       .events = plan->events, .events_of_parts = those_that_add_up(&plan->events)},
                             .processes = TABLE(int64_t, CountedProcess),
                             .begins_started = plan->settings.begins_started,
                             .has_started = plan->settings.begins_started};
    reader->tests = test_order_open(&reader->books, measurement);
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
    *process = (CountedProcess){process->pid, process->deferred, .was_awaited = process->was_awaited};
}

void counts_reader_close(CountsReader *reader)
{
    EACH_ROW (CountedProcess, process, reader->processes) {
        deferred_release(process);
        forget_program(process);
    }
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
    bool ok = deferred_settle_heap(reader, process, true, error);
    forget_program(process);
    return ok;
}

static bool end_process(CountsReader *reader, CountedProcess *process, Error *error)
{
    counts_reader_update_names(reader);
    return end_program(reader, process, error) && books_end_process(&reader->books, (pid_t)process->pid, error);
}

/* Describes the linked objects while valgrind is still starting, since the program will ask for them. */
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

void counts_reader_lose(const CountsReader *reader, const CountedProcess *process)
{
    reader->measurement->lost_counts = true;
    WARN_OF_CAUSE(reader->job->arena, reader->measurement->caveats, LOST_PROCESS, NULL, "SIGKILL",
                  "process %lld was killed by SIGKILL, so its counts since its last dump are lost",
                  (long long)process->pid);
}

static bool begin_program(CountsReader *reader, CountedProcess *process, bool is_guest, Error *error)
{
    /* The process was killed, and a new one has been given its number. */
    if (process->is_running && process->may_hold_counts && !process->is_at_exec)
        counts_reader_lose(reader, process);
    if (!end_program(reader, process, error))
        return false;
    process->is_running = true;
    process->is_guest = is_guest;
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

static Tally *tally_for(CountsReader *reader, CountedProcess *process, AccountEntry account, uint32_t thread)
{
    if (account.is_inherited || account.is_held) {
        Deferred *deferred = deferred_of(reader, process, account.region, account.is_inherited);
        return account.is_held ? &deferred->held_now : &deferred->costs;
    }
    if (!account.call)
        return books_pending(&reader->books, account.region, (pid_t)process->pid, thread);
    OpenCall *call = open_call(process, account);
    call->thread = thread;
    return &call->tally;
}

static void take_account(CountsReader *reader, CountedProcess *process, AccountEntry account)
{
    process->account = account;
    if (!account.on_threads && !account.doubtful)
        return;
    Elsewhere *elsewhere = &tally_for(reader, process, account, reader->plan->settings.keeps_threads_apart)->elsewhere;
    elsewhere->on_threads += account.on_threads;
    elsewhere->doubtful += account.doubtful;
    elsewhere->spun += account.spun;
}

static bool take_awaited(CountsReader *reader, CountedProcess *process, const AwaitedEntry *awaited, Error *error)
{
    CountedProcess *child = table_get(&reader->processes, &(int64_t){awaited->pid});
    if (awaited->account.region >= reader->plan->regions.count)
        return fail_on_damage(error);
    return !child || child == process ||
           deferred_take_child(reader, child, process, awaited->account,
                               tally_for(reader, process, awaited->account, awaited->thread), error);
}

static bool take_notice(CountsReader *reader, CountedProcess *process, NoticeEntry notice)
{
    if (notice.kind != NOTICE_INHERITED || notice.subject >= reader->plan->regions.count)
        return notices_take(reader, process, notice);
    return deferred_of(reader, process, notice.subject, true) != NULL;
}

static bool take_row(CountsReader *reader, CountedProcess *process, const RowEntry *row, Error *error)
{
    if (!rows_are_defined(&process->definitions, row))
        return fail_on_damage(error);
    Tally *tally = tally_for(reader, process, process->account, rows_thread(&process->definitions, row));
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

/* Files that the kernel or profrun generates for a process are not inputs. */
static bool take_input(CountsReader *reader, const InputEntry *entry)
{
    const char *path = (const char *)(entry + 1);
    if (!path_below(path, "/proc") && !path_below(path, "/sys") && !path_below(path, "/dev") &&
        !path_below(path, reader->plan_file->execution->workspace))
        inputs_add(reader->job->arena, &reader->measurement->inputs,
                   (Input){intern(path), entry->size, entry->modified, NULL});
    return true;
}

static bool take_test_entry(CountsReader *reader, CountedProcess *process, const CountsEntry *entry, Error *error)
{
    const TestEntry *begun = entry->content;
    if (!reader->job->tests || (entry->kind == ENTRY_TEST_BEGAN && begun->object > reader->plan_file->objects.count))
        return fail_on_damage(error);
    if (entry->kind == ENTRY_WANTS_TEST)
        return tests_take_request(reader, process, *(const WantedTest *)entry->content, error);
    return entry->kind == ENTRY_TEST_BEGAN
               ? tests_take_beginning(reader, process, begun, error)
               : tests_take_end(reader, process, (unsigned)*(const uint64_t *)entry->content, error);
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
        return begin_program(reader, process, *number && process->pid != reader->measurement->outcome.pid, error);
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
        take_account(reader, process, *account);
        return entry->kind == ENTRY_ACCOUNT || end_call(reader, process, open_call(process, *account), error);
    case ENTRY_AWAITED:
        return take_awaited(reader, process, entry->content, error);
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
        return take_notice(reader, process, *(const NoticeEntry *)entry->content) || fail_on_damage(error);
    case ENTRY_INPUT:
        return take_input(reader, entry->content);
    case ENTRY_WANTS_TEST:
    case ENTRY_TEST_BEGAN:
    case ENTRY_TEST_ENDED:
        return take_test_entry(reader, process, entry, error);
    case ENTRY_EXECS:
    case ENTRY_EXEC_FAILED:
        process->is_at_exec = entry->kind == ENTRY_EXECS;
        process->at_end.count = process->is_at_exec ? process->at_end.count : 0;
        return process->is_at_exec || deferred_settle_heap(reader, process, false, error);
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

/* The first process always counts as waited for, whatever it has exec'd, since profrun waits for it. */
static bool finish_process(CountsReader *reader, CountedProcess *process, Error *error)
{
    if (process->is_running && !end_process(reader, process, error))
        return false;
    pid_t first = reader->measurement->outcome.pid;
    for (size_t i = 0; process->pid == first && process->deferred.count && i < reader->plan->regions.count; i++)
        if (!deferred_take_child(reader, process, NULL, (AccountEntry){.region = i},
                                 books_pending(&reader->books, i, first, 0), error))
            return false;
    deferred_warn_of_unawaited(reader, process);
    return true;
}

bool counts_reader_finish(CountsReader *reader, Error *error)
{
    if (reader->has_failed)
        return FAIL(error, "%s", reader->failure.message);
    bool has_writers = false;
    EACH_ROW (const CountedProcess, process, reader->processes)
        has_writers |= process->is_running && process->is_guest && !process->was_awaited;
    if (!has_writers && !counts_file_is_whole(&reader->file))
        return fail_on_damage(error);
    EACH_ROW (CountedProcess, process, reader->processes)
        if (!finish_process(reader, process, error))
            return false;
    return reader->job->tests ? test_order_finish(&reader->tests, error) : results_add_all(reader, error);
}
