#include "engines/native/uftrace/records.h"

#include <errno.h>
#include <sys/mman.h>

#include "base/files.h"
#include "engines/native/uftrace/sessions.h"
#include "symbols/branches.h"

typedef struct {
    uint32_t node, function;
} OpenCall;

typedef struct {
    uint64_t id, last_time, markers;
    VECTOR(OpenCall) frames;
    VECTOR(ProfrunEvent) changes; /* of its markers, in order */
    size_t next_change;
} Thread;

/* A thread's file, TID.dat, is a list of these. */
typedef struct {
    uint64_t time;
    uint64_t type : 2, has_arguments : 1, magic : 3, depth : 10, address : 48;
} TraceRecord;
enum { RECORD_ENTRY, RECORD_EXIT, RECORD_LOST, RECORD_MAGIC = 5 };

typedef struct {
    uint64_t address;
    const TraceSession *session;
    uint64_t until; /* another library may be at that address from then on */
} AddressKey;

typedef struct {
    AddressKey key;
    uint32_t function; /* 0 for one of the marker library's */
    uint32_t is_known;
} KnownAddress;

typedef struct {
    Location location;
    uint64_t function;
} KnownFunction;

/* The threads' files are read one after another, so all share one tree. */
typedef struct {
    Arena arena;
    Tracing *tracing;
    TraceTree *tree;
    uint32_t base;
    LoadedObjects loaded;
    BranchFinder branches;
    TraceSessions sessions;
    Table threads, addresses, functions;
} TraceReader;

static Thread *thread_for(TraceReader *reader, uint64_t id)
{
    Thread *thread = table_put(&reader->arena, &reader->threads, &id);
    if (thread->frames.count == 0)
        PUSH(&reader->arena, thread->frames, (OpenCall){reader->base, 0});
    return thread;
}

/* A call into a library is recorded at its stub in the PLT. */
static TracedFunction describe(TraceReader *reader, Location location)
{
    const RealFunction *function = location.object ? branches_function_at(&reader->branches, location) : NULL;
    Destination called = location.object && !(function && function->symbol)
                             ? branches_called_at(&reader->branches, location)
                             : (Destination){0};
    if (called.import && called.function)
        return (TracedFunction){called.import, called.function->object, called.function->address};
    if (called.import || !function)
        return (TracedFunction){called.import, NULL, location.address};
    return (TracedFunction){function->symbol, function->object, function->address};
}

static uint32_t function_at(TraceReader *reader, const AddressKey *key, uint64_t time)
{
    KnownAddress *known = table_put(&reader->arena, &reader->addresses, key);
    if (known->is_known)
        return known->function;
    known->is_known = true;
    TracedFunction function = describe(reader, session_locate(key->session, key->address, time));
    if (function.symbol && starts_with(function.symbol, "profrun_"))
        return 0;
    KnownFunction *numbered =
        table_put(&reader->arena, &reader->functions, &(Location){function.object, function.address});
    if (!numbered->function)
        numbered->function = tracing_add_function(reader->tracing, function);
    return known->function = (uint32_t)numbered->function;
}

static OpenCall *top_of(TraceReader *reader, Thread *thread)
{
    OpenCall *top = &thread->frames.items[thread->frames.count - 1];
    top->node = trace_tree_with_markers(reader->tree, top->node, thread->markers);
    return top;
}

static void pass_time(TraceReader *reader, Thread *thread, uint64_t until)
{
    if (thread->last_time && until > thread->last_time)
        reader->tree->nodes[top_of(reader, thread)->node].self_time += until - thread->last_time;
    thread->last_time = until;
}

static void advance(TraceReader *reader, Thread *thread, uint64_t until)
{
    for (; thread->next_change < thread->changes.count; thread->next_change++) {
        const ProfrunEvent *change = &thread->changes.items[thread->next_change];
        if (change->nanoseconds > until)
            break;
        pass_time(reader, thread, change->nanoseconds);
        /* Tracing was off outside the markers, so what was open then is not known. */
        if (!thread->markers)
            thread->frames.count = 1;
        thread->markers = change->markers;
    }
    if (until != UINT64_MAX)
        pass_time(reader, thread, until);
}

static void take_record(TraceReader *reader, Thread *thread, uint64_t time, bool enters, uint32_t function)
{
    advance(reader, thread, time);
    if (enters) {
        uint32_t node = trace_tree_call(reader->tree, top_of(reader, thread)->node, function,
                                        &reader->tracing->roles.items[function], 1);
        PUSH(&reader->arena, thread->frames, (OpenCall){node, function});
        return;
    }
    size_t depth = thread->frames.count - 1;
    while (depth > 0 && thread->frames.items[depth].function != function)
        depth--;
    if (depth > 0)
        thread->frames.count = depth;
}

static void read_marker_changes(TraceReader *reader, const char *workspace)
{
    FILE *file = fopen(format(&reader->arena, "%s/markers" PROFRUN_EVENTS_SUFFIX, workspace), "rbe");
    ProfrunEvent change;
    while (file && fread(&change, sizeof change, 1, file) == 1) {
        Thread *thread = thread_for(reader, change.thread);
        PUSH(&reader->arena, thread->changes, change);
    }
    if (file)
        fclose(file);
}

static bool take_records(TraceReader *reader, Thread *thread, FILE *file, Error *error)
{
    TraceRecord records[4096];
    AddressKey key = {0};
    size_t size;
    while ((size = fread(records, 1, sizeof records, file)) > 0) {
        if (size % sizeof *records)
            return FAIL(error, "what uftrace recorded is cut short; is the disk under TMPDIR full?");
        for (const TraceRecord *record = records; record < records + size / sizeof *records; record++) {
            if (record->magic != RECORD_MAGIC || record->has_arguments)
                return FAIL(error, "what uftrace recorded is damaged, or in a format that profrun does not know");
            if (record->type == RECORD_LOST)
                return FAIL(
                    error,
                    "uftrace lost some calls, for lack of memory under /dev/shm; use `inner: no`, or a smaller region");
            if (record->time >= key.until)
                key.session = sessions_find(&reader->sessions, (int64_t)thread->id, record->time, &key.until);
            key.address = record->address;
            uint32_t function = record->type <= RECORD_EXIT ? function_at(reader, &key, record->time) : 0;
            if (function)
                take_record(reader, thread, record->time, record->type == RECORD_ENTRY, function);
        }
    }
    return true;
}

static bool read_threads(TraceReader *reader, const char *data, Error *error)
{
    Strings names = list_folder(&reader->arena, data);
    KEEP_THOSE(names, name, is_digit(**name) && ends_with(*name, ".dat"));
    bool ok = !names.count || sessions_read(&reader->arena, data, &reader->loaded, &reader->sessions, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        FILE *file = fopen(path_join(&reader->arena, data, names.items[i]), "rbe");
        if (!file)
            return FAIL(error, "cannot read what uftrace recorded: %s", strerror(errno));
        ok = take_records(reader, thread_for(reader, strtoull(names.items[i], NULL, 10)), file, error);
        fclose(file);
    }
    return ok;
}

bool uftrace_read_records(Tracing *tracing, const char *data, Measurement *measurement, Error *error)
{
    const Program *program = tracing->job->program;
    TraceReader reader = {.tracing = tracing,
                          .loaded = loaded_open(program),
                          .threads = TABLE(uint64_t, Thread),
                          .addresses = TABLE(AddressKey, KnownAddress),
                          .functions = TABLE(Location, KnownFunction)};
    reader.tree =
        mmap(NULL, TRACE_TREE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reader.tree == MAP_FAILED)
        return FAIL(error, "out of memory");
    reader.base = trace_tree_init(reader.tree, tracing->start);
    EACH (object, program->objects)
        branches_add_object(&reader.branches, *object);
    read_marker_changes(&reader, path_folder(&reader.arena, data));
    bool ok = read_threads(&reader, data, error);
    EACH_ROW (Thread, thread, reader.threads)
        advance(&reader, thread, UINT64_MAX);
    ok = ok && tracing_add_trees(tracing, (const TraceTree *const[]){reader.tree}, 1, measurement, error);
    munmap(reader.tree, TRACE_TREE_SIZE);
    branches_close(&reader.branches);
    loaded_close(&reader.loaded);
    arena_release(&reader.arena);
    return ok;
}
