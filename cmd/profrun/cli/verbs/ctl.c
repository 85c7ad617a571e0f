#include "cli/verbs/ctl.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/unicode.h"
#include "cli/console.h"
#include "cli/profile_options.h"
#include "launch/control.h"
#include "store/ownership.h"
#include "store/record_json.h"
#include "store/series.h"

enum { DEFAULT_DEADLINE = 30, MAX_SEARCH_DEPTH = 3 };

static void find_running(Arena *arena, const char *folder, int depth, Strings *found)
{
    if (run_folder_workspace(arena, folder)) {
        PUSH(arena, *found, folder);
        return;
    }
    /* If the folder holds an earlier run, cases are written in its stage; see store/folder.h. */
    const char *staged = format(arena, "%s/" STAGE "/%s", path_folder(arena, folder), path_base(folder));
    if (run_folder_workspace(arena, staged))
        PUSH(arena, *found, staged);
    if (is_file(path_join(arena, folder, RUN_RECORD)))
        folder = path_join(arena, folder, STAGE);
    Strings names = depth > 0 ? list_folder(arena, folder) : (Strings){0};
    EACH (name, names)
        if (**name != '.' && !equal(*name, "latest"))
            find_running(arena, path_join(arena, folder, *name), depth - 1, found);
}

/* `latest` links to the last run that finished, but a user who names it here means the run in progress. */
static const char *find_workspace(Arena *arena, const Arguments *arguments, const char *path, Error *error)
{
    Profile profile;
    if (!profile_from_option(arena, arguments, &profile, error))
        return NULL;
    if (!path)
        path = option_given(arguments, OPTION_PROFILE) ? series_path(arena, &profile) : profile.output_dir.text;
    Strings found = {0};
    find_running(arena, equal(path_base(path), "latest") ? path_folder(arena, path) : path, MAX_SEARCH_DEPTH, &found);
    const char *workspace = found.count == 1 ? run_folder_workspace(arena, found.items[0]) : NULL;
    if (found.count > 1)
        error_set(error, STATUS_FAILED, "several runs are in progress; name one of: %s", join_some(arena, found, 10));
    else if (!workspace)
        error_set(error, STATUS_FAILED,
                  "no run is in progress in %s\n  profrun steers only a program that it started; if that was with -o, "
                  "name the folder",
                  path);
    return workspace;
}

/* After `dump`, a lone word is the label, unless it is a folder with a run in progress. */
static bool read_request(Arena *arena, const Arguments *arguments, ControlRequest *request, const char **path,
                         Error *error)
{
    Strings operands = arguments->operands, running = {0};
    int64_t pid = 0;
    double seconds = DEFAULT_DEADLINE;
    if (!expect_operands(arguments, 1, 3, error) || !option_number(arguments, OPTION_PID, 1, &pid, error) ||
        !option_seconds(arguments, OPTION_TIMEOUT, &seconds, error))
        return false;
    *request = (ControlRequest){.pid = (int)pid, .deadline = clock_now() + (seconds > 0 ? seconds : DEFAULT_DEADLINE)};
    while (request->action < CONTROL_ACTIONS && !equal(control_action_names[request->action], operands.items[0]))
        request->action++;
    if (operands.count == 2)
        find_running(arena, operands.items[1], MAX_SEARCH_DEPTH, &running);
    bool has_label =
        request->action == CONTROL_DUMP && (operands.count == 3 || (operands.count == 2 && running.count == 0));
    size_t run_operand = has_label ? 2 : 1;
    *path = operands.count > run_operand ? operands.items[run_operand] : option_text(arguments, OPTION_OUTPUT);
    snprintf(request->label, sizeof request->label, "%s", has_label ? operands.items[1] : "");
    return request->action == CONTROL_ACTIONS ? fail_on_usage(arguments, error)
                                              : expect_operands(arguments, 1, run_operand + 1, error);
}

static int run(Arena *arena, const Arguments *arguments)
{
    ControlRequest request;
    Error answer;
    const char *path, *workspace;
    if (!read_request(arena, arguments, &request, &path, &answer) ||
        !(workspace = find_workspace(arena, arguments, path, &answer)) || !control_ask(workspace, &request, &answer) ||
        answer.status != 0)
        return complain(&answer);
    if (!option_given(arguments, OPTION_QUIET))
        fputs(printable(arena, answer.message, "\n"), stdout);
    return 0;
}

const Verb ctl_verb = {
    .name = "ctl",
    .usage = "start|stop|dump [LABEL]|zero|status [RUN]",
    .summary = "steer a program that is running",
    .examples = "profrun ctl start\n"
                "profrun ctl dump under-load\n"
                "profrun ctl stop --pid 4242 out",
    .options = OPTIONS(OPTION_PROFILE, OPTION_OUTPUT, OPTION_PID, OPTION_TIMEOUT, OPTION_QUIET),
    .run = run,
};
