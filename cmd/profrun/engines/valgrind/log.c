#include "engines/valgrind/log.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#define REPLAY_BEGAN "profrun: a replay began"
#define REPLAY_ENDED "profrun: the replay ended"

bool log_open(Log *log, const char *workspace, Error *error)
{
    *log = (Log){.fd = -1};
    log->partial.arena = log->queue.arena = log->current.arena = &log->arena;
    const char *fifo = path_join(&log->arena, workspace, "log");
    log->kept_path = path_join(&log->arena, workspace, "valgrind.log");
    /* Open for writing too, so that it never reads as ended between one process and the next. */
    if ((mkfifo(fifo, 0600) == 0 || errno == EEXIST) && (log->fd = open(fifo, O_RDWR | O_NONBLOCK | O_CLOEXEC)) >= 0)
        log->kept = fopen(log->kept_path, "we");
    return log->kept || FAIL(error, "cannot write in %s: %s", workspace, strerror(errno));
}

void log_close(Log *log)
{
    if (log->fd >= 0)
        close(log->fd);
    if (log->kept)
        fclose(log->kept);
    arena_release(&log->arena);
}

void log_drain(Log *log)
{
    char buffer[65536];
    ssize_t length = read(log->fd, buffer, sizeof buffer);
    if (length <= 0)
        return;
    const char *last = memrchr(buffer, '\n', (size_t)length);
    size_t whole = last ? (size_t)(last + 1 - buffer) : 0;
    if (last) {
        text_add(&log->queue, text_string(&log->partial));
        text_add_bytes(&log->queue, buffer, whole);
        log->partial.length = 0;
    }
    text_add_bytes(&log->partial, buffer + whole, (size_t)length - whole);
}

void log_add(Log *log, const char *lines)
{
    log_drain(log);
    text_add(&log->queue, lines);
    text_add_char(&log->queue, '\n');
}

void log_note_replay(Log *log, pid_t pid, bool has_begun)
{
    SCRATCH(arena);
    log_add(log, format(&arena, "--%d-- %s", pid, has_begun ? REPLAY_BEGAN : REPLAY_ENDED));
}

static void explain(Log *log, const char *line)
{
    static const char dwarf[] =
        "this valgrind cannot read the DWARF 5 that clang writes; build with -gdwarf-4, or use a newer valgrind";
    static const struct {
        const char *sign, *meaning;
        bool is_fatal;
    } signs[] = {
        {"unhandled dwarf2 abbrev form code", dwarf, false},
        {"unhandled DW_FORM", dwarf, false},
        {"Possibly corrupted debuginfo file", dwarf, true},
        {"Serious error when reading debug info",
         "valgrind could not read some debug information, so names or lines may be missing; for clang's DWARF 5, build "
         "with -gdwarf-4",
         false},
        {"Unrecognised instruction",
         "the program ran an instruction that valgrind does not support, such as AVX-512; build it without "
         "-march=native, or with -mno-avx512f",
         false},
        {"can not open cache simulation output file",
         "callgrind could not write its output: the disk under TMPDIR is full, or the program changed its user or root "
         "folder",
         true},
        {"cannot create shared_mem file",
         "valgrind could not write in the temporary folder: the disk under TMPDIR is full, or the program changed its "
         "user or root folder",
         true},
        {"bytes to shared mem", "valgrind could not write in the temporary folder: the disk under TMPDIR is full",
         true},
        {"Max number of threads is too low",
         "the program has too many threads for valgrind; add `valgrind: {args: [--max-threads=N]}`", true},
        {"out of memory", "valgrind ran out of memory", true},
        {"post_signal): Assertion",
         "callgrind failed, because instrumentation was switched inside a signal handler; use `instr-atstart: yes`",
         true},
        {"): Assertion '", "valgrind failed one of its own checks", true},
        {"the 'impossible' happened", "valgrind failed one of its own checks", true},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!strstr(line, signs[i].sign))
            continue;
        if (!signs[i].is_fatal)
            strings_add_once(&log->arena, &log->warnings, signs[i].meaning);
        else if (!log->failure)
            log->failure = signs[i].meaning;
    }
}

/* Takes "==PID== " or "--PID-- " off a line. */
static const char *without_prefix(const char *line, pid_t *pid)
{
    char *end;
    *pid = starts_with(line, "==") || starts_with(line, "--") ? (pid_t)strtol(line + 2, &end, 10) : 0;
    return *pid > 0 && end[0] == line[0] && end[1] == line[0] ? end + 2 + (end[2] == ' ') : line;
}

static bool recognise(const char *message, LogEvent *event)
{
    static const struct {
        const char *beginning;
        LogKind kind;
    } kinds[] = {
        {"Dump to ", LOG_DUMP_FILE},
        {"Dumping done.", LOG_DUMPED},
        {"Reading syms from ", LOG_LOADED},
        {"(action at startup) vgdb me", LOG_WAITING},
        {"Callgrind, a call-graph", LOG_BEGAN},
        {"  Zeroing costs", LOG_ZEROED},
        {"Client Request: instrumentation switched ON", LOG_SWITCHED_ON},
        {"Client Request: instrumentation switched OFF", LOG_SWITCHED_OFF},
        {REPLAY_BEGAN, LOG_REPLAY_BEGAN},
        {REPLAY_ENDED, LOG_REPLAY_ENDED},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if ((event->text = after(message, kinds[i].beginning))) {
            event->kind = kinds[i].kind;
            event->text = event->kind == LOG_DUMP_FILE ? path_base(event->text) : event->text;
            return true;
        }
    return false;
}

/* What only -v and vgdb add. */
static bool is_routine(const char *line, const char *message)
{
    static const char *const signs[] = {
        "vgdb", "gdb ", "GDB", "gdbserver", "don't want to do", "strange experiment", "--pid is optional"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(message, signs[i]))
            return true;
    return !*message || (starts_with(line, "--") && !strcasestr(message, "warning") && !strstr(message, "debug info"));
}

bool log_next(Log *log, LogEvent *event)
{
    while (log->queue_start < log->queue.length) {
        const char *start = log->queue.data + log->queue_start;
        size_t length = (size_t)((const char *)memchr(start, '\n', log->queue.length - log->queue_start) - start);
        log->queue_start += length + 1;
        log->current.length = 0;
        text_add_bytes(&log->current, start, length);
        const char *line = text_string(&log->current), *message = without_prefix(line, &event->pid);
        if (!is_routine(line, message))
            fprintf(log->kept, "%s\n", line);
        if (event->pid > 0 && recognise(message, event))
            return true;
        if (!starts_with(message, "Command: ") && !starts_with(message, "Start dumping"))
            explain(log, message);
    }
    log->queue.length = log->queue_start = 0;
    return false;
}
