#include "engines/native/uftrace/records.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "launch/signals.h"

typedef struct {
    uint32_t node, function;
} OpenCall;

typedef struct {
    uint64_t id, last_time, markers;
    VECTOR(OpenCall) frames;
    VECTOR(ProfrunEvent) changes; /* of its markers, in order */
    size_t next_change;
} Thread;

typedef struct {
    Name symbol;
    uint64_t number;
} KnownFunction;

/* The threads take turns here, so they share one tree. */
typedef struct {
    Arena arena;
    Tracing *tracing;
    TraceTree *tree;
    uint32_t base;
    Table threads, functions;
} TraceReader;

static Thread *thread_for(TraceReader *reader, uint64_t id)
{
    Thread *thread = table_put(&reader->arena, &reader->threads, &id);
    if (thread->frames.count == 0)
        PUSH(&reader->arena, thread->frames, (OpenCall){reader->base, 0});
    return thread;
}

static uint32_t function_for(TraceReader *reader, Name symbol)
{
    KnownFunction *known = table_put(&reader->arena, &reader->functions, &symbol);
    TracedFunction function = {.symbol = symbol};
    if (known->number)
        return (uint32_t)known->number;
    EACH (object, reader->tracing->job->program->objects) {
        const Symbol *found = function.object ? NULL : object_function(*object, symbol);
        if (found)
            function = (TracedFunction){symbol, *object, found->address};
    }
    return (uint32_t)(known->number = tracing_add_function(reader->tracing, function));
}

static OpenCall *top_of(TraceReader *reader, Thread *thread)
{
    OpenCall *top = &thread->frames.items[thread->frames.count - 1];
    top->node = trace_tree_remark(reader->tree, top->node, thread->markers);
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

static void take_record(TraceReader *reader, uint64_t id, uint64_t time, bool enters, Name symbol)
{
    if (starts_with(symbol, "profrun_") || starts_with(symbol, "linux:"))
        return;
    uint32_t function = function_for(reader, symbol);
    Thread *thread = thread_for(reader, id);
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

/* The dump is too large to load whole, but each event has a line: {"ts":12.345,"ph":"B","pid":7,"tid":8,"name":"f"}.
 * Times are in microseconds, and a main thread has no "tid". False if an entry or an exit cannot be read. */
static bool take_line(TraceReader *reader, const char *line)
{
    json_t *event = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
    const char *phase = json_string_value(json_object_get(event, "ph")),
               *name = json_string_value(json_object_get(event, "name"));
    const json_t *thread = json_object_get(event, "tid");
    if (phase && name && (equal(phase, "B") || equal(phase, "E")))
        take_record(reader, (uint64_t)json_integer_value(thread ? thread : json_object_get(event, "pid")),
                    (uint64_t)llroundl(json_number_value(json_object_get(event, "ts")) * 1000.0L), equal(phase, "B"),
                    intern(name));
    json_decref(event);
    return event || !(strstr(line, "\"ph\":\"B\"") || strstr(line, "\"ph\":\"E\""));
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

static bool read_records(TraceReader *reader, const char *uftrace, const char *data, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot make a pipe for uftrace");
    const char *argv[] = {
        uftrace,         "dump", "--chrome", "--no-pager", "--demangle=no", "--no-event", "--max-stack=65535",
        "--depth=65534", "-d",   data,       NULL};
    pid_t pid = process_start(&(Spawn){.argv = argv,
                                       .input = STREAM_NULL,
                                       .output = ends[1],
                                       .errors = STREAM_NULL,
                                       .before_exec = signals_restore},
                              error);
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    char *line = NULL;
    size_t capacity = 0;
    bool is_whole = true;
    while (stream && getline(&line, &capacity, stream) > 0)
        is_whole &= take_line(reader, line);
    free(line);
    if (stream)
        fclose(stream);
    return pid > 0 && (process_wait(pid) == 0 || FAIL(error, "`uftrace dump` could not read what was recorded")) &&
           (is_whole || FAIL(error, "`uftrace dump` wrote a call that is not valid JSON, so the counts would lack it"));
}

static bool has_records(Arena *arena, const char *data)
{
    Strings names = list_folder(arena, data);
    EACH (name, names)
        if (is_digit(**name) && ends_with(*name, ".dat"))
            return true;
    return false;
}

bool uftrace_read_records(Tracing *tracing, const char *uftrace, const char *data, Measurement *measurement,
                          Error *error)
{
    TraceReader reader = {
        .tracing = tracing, .threads = TABLE(uint64_t, Thread), .functions = TABLE(Name, KnownFunction)};
    reader.tree =
        mmap(NULL, TRACE_TREE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reader.tree == MAP_FAILED)
        return FAIL(error, "out of memory");
    reader.base = trace_tree_init(reader.tree, tracing->start);
    read_marker_changes(&reader, path_folder(&reader.arena, data));
    bool ok = !has_records(&reader.arena, data) || read_records(&reader, uftrace, data, error);
    EACH_ROW (Thread, thread, reader.threads)
        advance(&reader, thread, UINT64_MAX);
    ok = ok && tracing_add_trees(tracing, (const TraceTree *const[]){reader.tree}, 1, measurement, error);
    munmap(reader.tree, TRACE_TREE_SIZE);
    arena_release(&reader.arena);
    return ok;
}
