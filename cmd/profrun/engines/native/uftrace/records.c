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

/* What a line of the dump says, apart from its time. */
typedef struct {
    Name text; /* all of the line after the time */
    Name symbol;
    uint64_t thread;
    enum { TRACE_UNREAD, TRACE_ENTRY, TRACE_EXIT, TRACE_OTHER, TRACE_DAMAGED } kind;
} TraceEvent;

/* The threads take turns here, so they share one tree. */
typedef struct {
    Arena arena;
    Tracing *tracing;
    TraceTree *tree;
    uint32_t base;
    Table threads, functions, events;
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

/* A main thread has no "tid". uftrace does not escape a process's name, so a line that is no call may be broken JSON.
 */
static void parse_event(const char *line, TraceEvent *event)
{
    json_t *object = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
    const char *phase = "", *name = "";
    json_int_t process = 0, thread = 0;
    if (json_unpack(object, "{s:s, s:s, s:I, s?I}", "ph", &phase, "name", &name, "pid", &process, "tid", &thread) != 0)
        event->kind = strstr(line, "\"ph\":\"M\"") ? TRACE_OTHER : TRACE_DAMAGED;
    else
        event->kind = equal(phase, "B") ? TRACE_ENTRY : equal(phase, "E") ? TRACE_EXIT : TRACE_OTHER;
    event->symbol = intern(name);
    event->thread = (uint64_t)(thread ? thread : process);
    json_decref(object);
}

/* The dump is too large to load whole, but each event has a line: {"ts":12.345,"ph":"B","pid":7,"tid":8,"name":"f"}.
 * Lines repeat but for the time, which is in microseconds, so each is parsed only once. Parsing them all makes the
 * uftrace run of `make bench` four times slower. Returns false if the line is damaged. */
static bool take_line(TraceReader *reader, const char *line)
{
    const char *time = after(line, "{\"ts\":");
    if (!time)
        return true;
    char *rest;
    long double microseconds = strtold(time, &rest);
    TraceEvent *event = table_put(&reader->arena, &reader->events, &(Name){intern(rest)});
    if (event->kind == TRACE_UNREAD)
        parse_event(line, event);
    if (event->kind == TRACE_ENTRY || event->kind == TRACE_EXIT)
        take_record(reader, event->thread, (uint64_t)llroundl(microseconds * 1000), event->kind == TRACE_ENTRY,
                    event->symbol);
    return event->kind != TRACE_DAMAGED;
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
    TraceReader reader = {.tracing = tracing,
                          .threads = TABLE(uint64_t, Thread),
                          .functions = TABLE(Name, KnownFunction),
                          .events = TABLE(Name, TraceEvent)};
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
