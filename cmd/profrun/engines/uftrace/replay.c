#include "engines/uftrace/replay.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "launch/signals.h"

typedef struct {
    uint32_t node, function;
} Frame;

typedef struct {
    uint64_t id, last_time, markers;
    VECTOR(Frame) frames;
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
} Replay;

static Thread *thread_for(Replay *replay, uint64_t id)
{
    Thread *thread = table_put(&replay->arena, &replay->threads, &id);
    if (thread->frames.count == 0)
        PUSH(&replay->arena, thread->frames, (Frame){replay->base, 0});
    return thread;
}

static uint32_t function_for(Replay *replay, Name symbol)
{
    KnownFunction *known = table_put(&replay->arena, &replay->functions, &symbol);
    TracedFunction function = {.symbol = symbol};
    if (known->number)
        return (uint32_t)known->number;
    EACH (object, replay->tracing->job->program->objects) {
        const Symbol *found = function.object ? NULL : object_function(*object, symbol);
        if (found)
            function = (TracedFunction){symbol, *object, found->address};
    }
    return (uint32_t)(known->number = tracing_add_function(replay->tracing, function));
}

static Frame *top_of(Replay *replay, Thread *thread)
{
    Frame *top = &thread->frames.items[thread->frames.count - 1];
    top->node = trace_tree_remark(replay->tree, top->node, thread->markers);
    return top;
}

static void pass_time(Replay *replay, Thread *thread, uint64_t until)
{
    if (thread->last_time && until > thread->last_time)
        replay->tree->nodes[top_of(replay, thread)->node].self_time += until - thread->last_time;
    thread->last_time = until;
}

static void advance(Replay *replay, Thread *thread, uint64_t until)
{
    for (; thread->next_change < thread->changes.count; thread->next_change++) {
        const ProfrunEvent *change = &thread->changes.items[thread->next_change];
        if (change->nanoseconds > until)
            break;
        pass_time(replay, thread, change->nanoseconds);
        /* Tracing was off outside the markers, so what was open then is not known. */
        if (!thread->markers)
            thread->frames.count = 1;
        thread->markers = change->markers;
    }
    if (until != UINT64_MAX)
        pass_time(replay, thread, until);
}

static void take_record(Replay *replay, uint64_t id, uint64_t time, bool enters, Name symbol)
{
    if (starts_with(symbol, "profrun_") || starts_with(symbol, "linux:"))
        return;
    uint32_t function = function_for(replay, symbol);
    Thread *thread = thread_for(replay, id);
    advance(replay, thread, time);
    if (enters) {
        uint32_t node = trace_tree_call(replay->tree, top_of(replay, thread)->node, function,
                                        &replay->tracing->roles.items[function], 1);
        PUSH(&replay->arena, thread->frames, (Frame){node, function});
        return;
    }
    size_t depth = thread->frames.count - 1;
    while (depth > 0 && thread->frames.items[depth].function != function)
        depth--;
    if (depth > 0)
        thread->frames.count = depth;
}

/* {"ts":12.345,"ph":"B","pid":7,"tid":8,"name":"f"}: microseconds, and no "tid" on a main thread. */
static void take_line(Replay *replay, const char *line)
{
    const char *time = after(line, "{\"ts\":"), *phase = strstr(line, "\"ph\":\""), *name = strstr(line, "\"name\":\"");
    const char *thread = strstr(line, "\"tid\":"), *process = strstr(line, "\"pid\":");
    if (!time || !phase || !name || !process || (phase[6] != 'B' && phase[6] != 'E'))
        return;
    char *fraction;
    uint64_t nanoseconds = strtoull(time, &fraction, 10) * 1000;
    nanoseconds += *fraction == '.' ? strtoull(fraction + 1, NULL, 10) : 0;
    name += strlen("\"name\":\"");
    take_record(replay, strtoull((thread ? thread : process) + strlen("\"tid\":"), NULL, 10), nanoseconds,
                phase[6] == 'B', intern_bytes(name, strcspn(name, "\"")));
}

static void read_marker_changes(Replay *replay)
{
    FILE *file =
        fopen(format(&replay->arena, "%s/markers" PROFRUN_EVENTS_SUFFIX, replay->tracing->job->workspace), "rbe");
    ProfrunEvent change;
    while (file && fread(&change, sizeof change, 1, file) == 1) {
        Thread *thread = thread_for(replay, change.thread);
        PUSH(&replay->arena, thread->changes, change);
    }
    if (file)
        fclose(file);
}

static bool read_records(Replay *replay, const char *uftrace, const char *data, Error *error)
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
    while (stream && getline(&line, &capacity, stream) > 0)
        take_line(replay, line);
    free(line);
    if (stream)
        fclose(stream);
    return pid > 0 && (process_wait(pid) == 0 || FAIL(error, "`uftrace dump` could not read what was recorded"));
}

static bool has_records(Arena *arena, const char *data)
{
    Strings names = list_folder(arena, data);
    EACH (name, names)
        if (is_digit(**name) && ends_with(*name, ".dat"))
            return true;
    return false;
}

bool uftrace_replay(Tracing *tracing, const char *uftrace, const char *data, Measurement *measurement, Error *error)
{
    Replay replay = {.tracing = tracing, .threads = TABLE(uint64_t, Thread), .functions = TABLE(Name, KnownFunction)};
    replay.tree =
        mmap(NULL, TRACE_TREE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (replay.tree == MAP_FAILED)
        return FAIL(error, "out of memory");
    replay.base = trace_tree_init(replay.tree, tracing->start);
    read_marker_changes(&replay);
    bool ok = !has_records(&replay.arena, data) || read_records(&replay, uftrace, data, error);
    EACH_ROW (Thread, thread, replay.threads)
        advance(&replay, thread, UINT64_MAX);
    ok = ok && tracing_add_trees(tracing, (const TraceTree *const[]){replay.tree}, 1, measurement, error);
    munmap(replay.tree, TRACE_TREE_SIZE);
    arena_release(&replay.arena);
    return ok;
}
