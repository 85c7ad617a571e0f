#include "engines/valgrind/log.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "engines/valgrind/complaints.h"
#include "engines/valgrind/notes.h"

#define REPLAY_BEGAN "profrun: a replay began"
#define REPLAY_ENDED "profrun: the replay ended"

enum { VALGRINDS_DESCRIPTORS = 12 };

/* valgrind raises the limit on descriptors if it can, and keeps the highest for itself. */
int log_descriptor(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    return (int)MIN(limit.rlim_cur + VALGRINDS_DESCRIPTORS, limit.rlim_max) - 1;
}

bool log_open(Log *log, const char *workspace, Error *error)
{
    *log = (Log){.fd = -1, .writer = -1};
    log->partial.arena = log->queue.arena = log->current.arena = log->complaints.arena = &log->arena;
    log->kept_path = path_join(&log->arena, workspace, "valgrind.log");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    log->fd = ends[0];
    log->writer = ends[1];
    fcntl(log->fd, F_SETFL, O_NONBLOCK);
    log->kept = fopen(log->kept_path, "we");
    return log->kept || FAIL(error, "cannot write in %s: %s", workspace, strerror(errno));
}

void log_hand_over(const Log *log, bool follows_exec)
{
    int number = log_descriptor();
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)number + 1, limit.rlim_max});
    dup2(log->writer, number);
    /* Lower the hard limit too. Otherwise the valgrind after an exec would raise the limit again, and the program could
     * reach the log's descriptor. */
    if (follows_exec)
        limit.rlim_max = (rlim_t)number + 1;
    setrlimit(RLIMIT_NOFILE, &limit);
}

void log_close(Log *log)
{
    if (log->fd >= 0) {
        close(log->fd);
        close(log->writer);
    }
    if (log->kept)
        fclose(log->kept);
    arena_release(&log->arena);
}

bool log_drain(Log *log)
{
    char buffer[65536];
    ssize_t length = read(log->fd, buffer, sizeof buffer);
    if (length <= 0)
        return false;
    const char *last = memrchr(buffer, '\n', (size_t)length);
    size_t whole = last ? (size_t)(last + 1 - buffer) : 0;
    if (last) {
        text_add(&log->queue, text_string(&log->partial));
        text_add_bytes(&log->queue, buffer, whole);
        log->partial.length = 0;
    }
    text_add_bytes(&log->partial, buffer + whole, (size_t)length - whole);
    return true;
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

/* Takes "==PID== ", "--PID-- " or "**PID** " off a line. */
static const char *without_prefix(const char *line, pid_t *pid)
{
    char *end;
    *pid = starts_with(line, "==") || starts_with(line, "--") || starts_with(line, "**")
               ? (pid_t)strtol(line + 2, &end, 10)
               : 0;
    return *pid > 0 && end[0] == line[0] && end[1] == line[0] ? end + 2 + (end[2] == ' ') : line;
}

static bool recognise(const char *message, LogEvent *event)
{
    static const struct {
        const char *beginning;
        LogKind kind;
    } kinds[] = {
        {"Dump to ", LOG_DUMP_FILE},
        {"Start dumping at BB ", LOG_DUMPING},
        {"Dumping done.", LOG_DUMPED},
        {"Reading syms from ", LOG_LOADED},
        {"(action at startup) vgdb me", LOG_WAITING},
        {"Callgrind, a call-graph", LOG_BEGAN},
        {"DHAT, a dynamic heap", LOG_BEGAN},
        {"   svma ", LOG_PLACED},
        {"Total:     ", LOG_SUMMED},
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

/* Whether the line is one that only -v or vgdb adds. */
static bool is_routine(const char *line, const char *message)
{
    static const char *const signs[] = {
        "vgdb",       "gdb ", "GDB", "gdbserver", "don't want to do", "strange experiment", "--pid is optional",
        "redirection"};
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
        /* What the program prints through valgrind begins with **PID**. */
        bool is_from_program = starts_with(line, "**");
        if (is_from_program && (event->text = after(message, LOG_NOTE_PREFIX))) {
            event->kind = LOG_NOTE;
            return true;
        }
        if (!is_routine(line, message))
            fprintf(log->kept, "%s\n", line);
        if (is_from_program)
            continue;
        if (event->pid > 0 && recognise(message, event)) {
            if (event->kind == LOG_LOADED)
                complaints_note_object(&log->complaints, event->text);
            return true;
        }
        complaints_read(&log->complaints, message);
    }
    log->queue.length = log->queue_start = 0;
    return false;
}
