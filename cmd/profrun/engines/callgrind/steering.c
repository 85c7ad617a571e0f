#include "engines/callgrind/steering.h"

#include "engines/callgrind/collecting/accounts.h"
#include "launch/control.h"

static const char *state_of(const Tracees *tracees, const Tracee *tracee)
{
    if (tracees->is_finished)
        return "instrumentation is off, since every region has its count";
    if (tracee->is_armed)
        return "instrumentation has not begun: no region's function has run yet";
    return tracee->is_on ? "instrumentation is on" : "instrumentation is off";
}

static bool report_status(Session *session, Error *answer)
{
    Text text = {.arena = session->job->arena};
    EACH (remote, session->tracees.supervisor.remotes)
        text_printf(&text, "process %d: %s\n", (*remote)->pid, state_of(&session->tracees, tracee_of(*remote)));
    error_set(answer, 0, "%s", text.length ? text_string(&text) : "no process is running under valgrind yet\n");
    return true;
}

static bool check_targets(const Session *session, pid_t pid, Error *answer)
{
    size_t found = 0, armed = 0;
    EACH (remote, session->tracees.supervisor.remotes)
        if (!pid || (*remote)->pid == pid) {
            found++;
            armed += tracee_of(*remote)->is_armed;
        }
    if (found == 0)
        return pid ? FAIL(answer, "process %d is not one of this run's; `profrun ctl status` lists them", pid)
                   : FAIL(answer, "no process is running under valgrind");
    return armed < found || FAIL(answer, "instrumentation has not begun: no region's function has run yet\n"
                                         "  to start and stop by hand, run with `instr-atstart: no`");
}

static bool carry_out(Session *session, const ControlRequest *request, Error *answer)
{
    /* Zeroing is done by a dump that is thrown away, because callgrind's own command leaves some counters unchanged. */
    static const Steering steerings[] = {STEER_ON, STEER_OFF, STEER_DUMP, STEER_DUMP};
    static const char *const done[] = {"instrumentation is on in", "instrumentation is off in", "",
                                       "the counts are zero in"};
    Arena *arena = session->job->arena;
    if (!session->plan->valgrind.vgdb)
        return FAIL(answer, "this run cannot be steered, because no usable vgdb was found");
    if (request->action == CONTROL_STATUS)
        return report_status(session, answer);
    bool switches = request->action == CONTROL_START || request->action == CONTROL_STOP;
    if (switches && (session->collector.markers_appeared || session->plan->counting.uses_markers))
        return FAIL(answer, "the program's markers start and stop this run");
    if (!check_targets(session, request->pid, answer))
        return false;

    Strings late = {0};
    size_t obeyed =
        tracees_steer(&session->tracees, request->pid, steerings[request->action], request->deadline, &late);
    session_follow_log(session);
    if (switches && !request->pid)
        session->tracees.begins_on = request->action == CONTROL_START;
    if (switches)
        session->measurement->is_switched_off = !session->tracees.begins_on && request->action == CONTROL_STOP;
    if (request->action == CONTROL_START && obeyed)
        measurement_note_beginning(session->measurement, "profrun ctl start", session->plan->beginning_reason);
    if (late.count)
        return FAIL(
            answer,
            "no answer came before the deadline from process %s; it may be stopped, or ptrace may be forbidden here",
            join_some(arena, late, 8));
    if (session->has_failed)
        return FAIL(answer, "%s", session->failure.message);
    if (request->action == CONTROL_DUMP) {
        markers_settle_calls(&session->markers, true);
        return counting_answer_dump(&session->collector.books, request->pid, request->label, answer);
    }
    if (request->action == CONTROL_ZERO)
        accounts_zero(&session->collector, request->pid, EVERY_THREAD);
    error_set(answer, 0, "%s %s\n", done[request->action], counted(arena, (int64_t)obeyed, "process"));
    return true;
}

/* Until the program has started there is nothing to steer, so requests wait for that. */
void steering_answer_requests(Session *session)
{
    ControlRequest request;
    if (session->plan->valgrind.vgdb && !session->tracees.supervisor.any_attached)
        return;
    for (int client; (client = control_accept(session->listener, &request)) >= 0;) {
        Error answer = {0};
        carry_out(session, &request, &answer);
        control_answer(client, &answer);
    }
}
