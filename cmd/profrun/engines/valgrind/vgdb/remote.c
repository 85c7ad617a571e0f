#include "engines/valgrind/vgdb/remote.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include "launch/procfs.h"
#include "launch/signals.h"

/* Seconds. A dump of a large program is slow. */
static const double HANG_UP_DEADLINE = 5, HANDSHAKE_DEADLINE = 10, REPLY_DEADLINE = 30, MONITOR_DEADLINE = 300;
/* Few enough for the socket and the FIFOs to hold. */
enum { MAX_UNANSWERED = 64 };

/* vgdb wakes a process with ptrace when it has written more bytes than valgrind has read. So at the start, profrun
 * writes this padding straight to valgrind's FIFO. valgrind skips it, but has then read more than vgdb wrote. After
 * that, only an interrupt with the same padding wakes the process. */
#define PADDING "................"

static bool give_up(Remote *remote, const char *problem)
{
    remote->problem = remote->problem ? remote->problem : problem;
    return false;
}

static bool send_bytes(Remote *remote, const char *bytes, size_t length)
{
    if (remote->problem || send(remote->socket, bytes, length, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)length)
        return !remote->problem;
    remote->has_ended = errno != EAGAIN;
    return give_up(remote, "vgdb closed the connection");
}

static bool flush(Remote *remote)
{
    size_t length = remote->outbox.length;
    remote->outbox.length = 0;
    return send_bytes(remote, remote->outbox.data, length);
}

static bool send_packet(Remote *remote, const char *body)
{
    packet_encode(&remote->outbox, body);
    return flush(remote);
}

/* Also returns false at the deadline, without setting `problem`. */
static bool receive_packet(Remote *remote, double deadline)
{
    while (!remote->problem) {
        PacketState state = packet_decode(&remote->inbox, &remote->reply);
        if (state != PACKET_INCOMPLETE)
            return state == PACKET_READY || give_up(remote, "vgdb sent a damaged packet");
        struct pollfd events[] = {{remote->socket, POLLIN, 0}, {remote->log->fd, POLLIN, 0}};
        poll(events, COUNT_OF(events), milliseconds_until(deadline));
        if (events[1].revents && deadline > 0)
            log_drain(remote->log);
        char buffer[4096];
        ssize_t length = recv(remote->socket, buffer, sizeof buffer, MSG_DONTWAIT);
        if (length > 0) {
            text_add_bytes(&remote->inbox, buffer, (size_t)length);
        } else if (length == 0 || errno != EAGAIN) {
            remote->has_ended = true;
            give_up(remote, "vgdb closed the connection");
        } else if (clock_now() >= deadline) {
            break;
        }
    }
    return false;
}

/* A newer vgdb itself refuses what it cannot deliver to a process that has just ended, and then hangs up. */
static bool take_refusal(Remote *remote)
{
    const char *problem = format(&remote->arena, "valgrind's gdbserver refused a request (%s)", remote->reply.data);
    for (double deadline = clock_now() + HANG_UP_DEADLINE; receive_packet(remote, deadline);)
        continue;
    return give_up(remote, problem);
}

static bool check_answers(Remote *remote, double deadline)
{
    for (; remote->unanswered > 0; remote->unanswered--) {
        if (!receive_packet(remote, deadline))
            return false;
        if (!equal(remote->reply.data, "OK"))
            return take_refusal(remote);
    }
    return true;
}

static bool receive(Remote *remote, double deadline)
{
    return check_answers(remote, deadline) && receive_packet(remote, deadline);
}

static bool await_reply(Remote *remote, double seconds)
{
    if (!receive(remote, clock_now() + seconds))
        return give_up(remote, "valgrind's gdbserver did not answer in time");
    Stop stop;
    if (!packet_parse_stop(remote->reply.data, 0, 0, &stop) || !stop.has_ended)
        return true;
    remote->has_ended = true;
    return give_up(remote, "the process ended");
}

static bool ask(Remote *remote, const char *body)
{
    return send_packet(remote, body) && await_reply(remote, REPLY_DEADLINE);
}

void remote_tell(Remote *remote, const char *format, ...)
{
    char body[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    packet_encode(&remote->outbox, body);
    if (++remote->unanswered >= MAX_UNANSWERED && flush(remote) && !check_answers(remote, clock_now() + REPLY_DEADLINE))
        give_up(remote, "valgrind's gdbserver did not answer in time");
}

static const char *as_hex(Arena *arena, const void *bytes, size_t length)
{
    Text digits = {.arena = arena};
    for (size_t i = 0; i < length; i++)
        text_printf(&digits, "%02x", ((const unsigned char *)bytes)[i]);
    return text_string(&digits);
}

const char *remote_monitor(Remote *remote, const char *command)
{
    SCRATCH(arena);
    Text output = {.arena = &arena};
    send_packet(remote, format(&arena, "qRcmd,%s", as_hex(&arena, command, strlen(command))));
    while (await_reply(remote, MONITOR_DEADLINE) && !equal(remote->reply.data, "OK"))
        if (*remote->reply.data != 'O' || !packet_unhex(&output, remote->reply.data + 1, remote->reply.length - 1))
            give_up(remote, "valgrind's gdbserver refused a command");
    remote->reply.length = 0;
    text_add(&remote->reply, text_string(&output));
    return remote->problem ? "" : text_string(&remote->reply);
}

bool remote_read_memory(Remote *remote, uint64_t address, void *bytes, size_t length)
{
    SCRATCH(arena);
    Text read = {.arena = &arena};
    if (!ask(remote, format(&arena, "m%llx,%zx", (unsigned long long)address, length)) ||
        !packet_unhex(&read, remote->reply.data, remote->reply.length) || read.length != length)
        return false;
    memcpy(bytes, read.data, length);
    return true;
}

uint64_t remote_auxiliary(Remote *remote, uint64_t type)
{
    uint64_t pair[2];
    if (!ask(remote, "qXfer:auxv:read::0,1000"))
        return 0;
    for (size_t at = 1; at + sizeof pair <= remote->reply.length; at += sizeof pair) {
        memcpy(pair, remote->reply.data + at, sizeof pair);
        if (pair[0] == type)
            return pair[1];
    }
    return 0;
}

ThreadIds remote_threads(Arena *arena, Remote *remote)
{
    ThreadIds threads = {0};
    for (const char *request = "qfThreadInfo"; ask(remote, request) && *remote->reply.data == 'm';
         request = "qsThreadInfo") {
        Strings ids = split(arena, remote->reply.data + 1, ',');
        /* A thread that is starting or ending has no id, and needs nothing. */
        EACH (id, ids)
            if (!equal(*id, "0"))
                PUSH(arena, threads, strtoull(*id, NULL, 16));
    }
    return threads;
}

/* The server cannot send one register by itself. */
Registers remote_registers(Remote *remote, uint64_t thread)
{
    Registers registers = {0};
    remote_tell(remote, "Hg%llx", (unsigned long long)thread);
    if (ask(remote, "g"))
        for (unsigned i = 0; i < REGISTER_COUNT; i++)
            registers.values[i] = packet_register(remote->reply.data, i);
    return registers;
}

/* The answer is "tid 2 VgTs_Yielding NAME". */
SchedulerState remote_scheduler_state(Remote *remote, uint64_t thread)
{
    SCRATCH(arena);
    Text answer = {.arena = &arena};
    const char *status = ask(remote, format(&arena, "qThreadExtraInfo,%llx", (unsigned long long)thread)) &&
                                 packet_unhex(&answer, remote->reply.data, remote->reply.length)
                             ? strstr(text_string(&answer), "VgTs_")
                             : NULL;
    if (!status)
        return THREAD_GONE;
    return starts_with(status, "VgTs_Yielding") ? THREAD_YIELDING : THREAD_BUSY;
}

void remote_move(Remote *remote, uint64_t thread, uint64_t pc, uint64_t sp)
{
    SCRATCH(arena);
    remote_tell(remote, "Hg%llx", (unsigned long long)thread);
    remote_tell(remote, "P%x=%s", remote->processor->pc_register, as_hex(&arena, &pc, sizeof pc));
    remote_tell(remote, "P%x=%s", remote->processor->sp_register, as_hex(&arena, &sp, sizeof sp));
}

typedef struct {
    uint64_t address;
    int64_t holders;
} Breakpoint;

static Breakpoint *breakpoint_at(Remote *remote, uint64_t address)
{
    if (!remote->breakpoints.row_size)
        remote->breakpoints = TABLE(uint64_t, Breakpoint);
    return table_put(&remote->arena, &remote->breakpoints, &address);
}

void remote_hold_breakpoint(Remote *remote, uint64_t address)
{
    if (breakpoint_at(remote, address)->holders++ == 0)
        remote_tell(remote, "Z0,%llx,1", (unsigned long long)address);
}

void remote_release_breakpoint(Remote *remote, uint64_t address)
{
    if (--breakpoint_at(remote, address)->holders == 0)
        remote_tell(remote, "z0,%llx,1", (unsigned long long)address);
}

void remote_pass_signals(Remote *remote, bool passes_all)
{
    enum { LAST_GDB_SIGNAL = 0x97 };
    SCRATCH(arena);
    Text numbers = {.arena = &arena};
    for (unsigned number = 1; number <= LAST_GDB_SIGNAL; number++)
        if (passes_all || number == GDB_SIGTRAP)
            text_printf(&numbers, "%s%x", numbers.length ? ";" : "", number);
    remote_tell(remote, "QPassSignals:%s", text_string(&numbers));
}

bool remote_resume(Remote *remote, int signal)
{
    SCRATCH(arena);
    remote->is_interrupted = false;
    return send_packet(remote, signal ? format(&arena, "C%02x", (unsigned)signal) : "c");
}

bool remote_interrupt(Remote *remote)
{
    static const char padded[] = "\003" PADDING;
    remote->is_interrupted = true;
    return send_bytes(remote, padded, strlen(padded));
}

/* The FIFO is never kept open, since a run may have more processes than spare descriptors. */
static int open_fifo(const Remote *remote)
{
    return open(remote->fifo, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

static void slip_padding(Remote *remote)
{
    int fifo = open_fifo(remote);
    if (write(fifo, PADDING, strlen(PADDING)) < 0)
        give_up(remote, "the FIFO to valgrind's gdbserver cannot be written");
    close(fifo);
}

/* An interrupt is lost if valgrind reads it together with the request to resume. */
void remote_interrupt_quietly(Remote *remote)
{
    int fifo = open_fifo(remote), unread = 0;
    if (ioctl(fifo, FIONREAD, &unread) == 0 && unread == 0)
        remote->is_interrupted |= send_bytes(remote, "\003", 1);
    close(fifo);
}

bool remote_wait_for_stop(Remote *remote, double deadline, Stop *stop)
{
    const Processor *processor = remote->processor;
    while (receive(remote, deadline)) {
        if (!packet_parse_stop(remote->reply.data, processor ? processor->pc_register : UINT32_MAX,
                               processor ? processor->sp_register : UINT32_MAX, stop))
            continue;
        remote->has_ended = stop->has_ended;
        return !stop->has_ended || give_up(remote, "the process ended");
    }
    return false;
}

/* valgrind announces its FIFOs a moment before it makes them. Returns "USER-on-HOST" from their names. */
static const char *await_fifo(Arena *arena, Remote *remote, const char *workspace)
{
    const char *prefix = format(arena, "vgdb-from-vgdb-to-%d-by-", remote->pid);
    for (double deadline = clock_now() + HANDSHAKE_DEADLINE; clock_now() < deadline; pause_microseconds(200)) {
        SCRATCH(scratch);
        Strings names = list_folder(&scratch, workspace);
        EACH (name, names)
            if (starts_with(*name, prefix) && strstr(*name + strlen(prefix), "-on-"))
                return copy(arena, *name + strlen(prefix));
        log_drain(remote->log);
        if ((remote->has_ended = procfs_read(&scratch, remote->pid, "cmdline").length == 0))
            break;
    }
    give_up(remote, "valgrind made no FIFO for vgdb");
    return NULL;
}

/* vgdb works the FIFOs' names out from its own environment, which must agree with the program's. */
static bool start_relay(Remote *remote, const char *vgdb, const char *workspace)
{
    SCRATCH(arena);
    const char *owner = await_fifo(&arena, remote, workspace), *on = owner ? strstr(owner, "-on-") : NULL;
    int ends[2];
    if (!on || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return give_up(remote, "no descriptor is left for vgdb");
    remote->fifo = format(&remote->arena, "%s/vgdb-from-vgdb-to-%d-by-%s", workspace, remote->pid, owner);
    const char *environment[] = {format(&arena, "LOGNAME=%.*s", (int)(on - owner), owner),
                                 format(&arena, "HOST=%s", on + strlen("-on-"))};
    const char *argv[] = {vgdb, format(&arena, "--pid=%d", remote->pid),
                          format(&arena, "--vgdb-prefix=%s/vgdb", workspace), NULL};
    Spawn spawn = {.argv = argv,
                   .environment = {environment, COUNT_OF(environment), 0},
                   .input = ends[1],
                   .output = ends[1],
                   .errors = STREAM_NULL,
                   .own_session = true,
                   .before_exec = signals_restore};
    Error ignored;
    pid_t relay = process_start(&spawn, &ignored);
    remote->relay = MAX(relay, 0);
    remote->socket = ends[0];
    close(ends[1]);
    return remote->relay || give_up(remote, "vgdb could not be started");
}

static bool connect_to(Remote *remote, const char *vgdb, const char *workspace, Stop *stop)
{
    remote->socket = -1;
    remote->inbox.arena = remote->outbox.arena = remote->reply.arena = &remote->arena;
    if (!start_relay(remote, vgdb, workspace))
        return false;
    /* A forked child first sends the stop reply that its parent owed, and wants it acknowledged. */
    send_bytes(remote, "+", 1);
    send_packet(remote, "QStartNoAckMode");
    while (await_reply(remote, HANDSHAKE_DEADLINE) && !equal(remote->reply.data, "OK"))
        continue;
    send_bytes(remote, "+", 1);
    if (ask(remote, "qSupported"))
        slip_padding(remote);
    return send_packet(remote, "?") && (remote_wait_for_stop(remote, clock_now() + REPLY_DEADLINE, stop) ||
                                        give_up(remote, "valgrind's gdbserver did not answer in time"));
}

bool remote_attach(Remote *remote, const char *vgdb, const char *workspace, Stop *stop)
{
    if (connect_to(remote, vgdb, workspace, stop))
        return true;
    if (procfs_mentions(remote->pid, "cmdline", workspace)) {
        remote->has_ended = false;
        kill(remote->pid, SIGKILL);
    }
    return false;
}

/* vgdb also closes the connection at exec, and when the process is killed. */
const char *remote_failure(Arena *arena, const Remote *remote)
{
    return remote->problem && !remote->has_ended
               ? format(arena, "profrun lost control of process %d: %s", remote->pid, remote->problem)
               : NULL;
}

void remote_close(Remote *remote)
{
    if (remote->socket >= 0)
        close(remote->socket);
    if (remote->relay) {
        kill(remote->relay, SIGKILL);
        process_wait(remote->relay);
    }
    arena_release(&remote->arena);
}
