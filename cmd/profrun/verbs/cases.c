/* Runs a profile's cases, each in a process and a run folder of its own, and gathers them. */
#include <errno.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "launch/signals.h"
#include "launch/status_line.h"
#include "store/record.h"
#include "verbs/measure.h"

typedef struct {
    const Case *chosen;
    const char *subfolder;
    pid_t pid; /* while it runs */
    int status;
    bool has_run;
} Task;

typedef struct {
    Arena *arena;
    const Arguments *arguments;
    const Profile *profile;
    Order order;
    RunFolder folder;
    VECTOR(Task) tasks;
    int64_t jobs, running, done;
    int interruption;
    StatusLine status_line;
} Crew;

static bool read_shard(const char *text, int64_t *index, int64_t *count, Error *error)
{
    SCRATCH(arena);
    Strings halves = split(&arena, text, '/');
    return (halves.count == 2 && parse_integer(halves.items[0], index) && parse_integer(halves.items[1], count) &&
            *index >= 1 && *index <= *count) ||
           FAIL(error, "--shard takes I/N, with I from 1 to N, not '%s'", text);
}

bool choose_cases(Arena *arena, const Arguments *arguments, const Profile *profile, Cases *cases, json_t *extra,
                  Error *error)
{
    Strings wanted = arguments->values[OPTION_CASE], known = {0};
    int64_t shard = 1, shards = 1, position = 0;
    *cases = (Cases){0};
    if (option_given(arguments, OPTION_SHARD) &&
        !read_shard(option_text(arguments, OPTION_SHARD), &shard, &shards, error))
        return false;
    if (profile->cases.count == 0 && (wanted.count || option_given(arguments, OPTION_SHARD)))
        return FAIL(error, "--case and --shard need a profile with `cases`");
    if (option_given(arguments, OPTION_SHARD))
        json_object_set_new(extra, "shard",
                            json_pack("{s:I, s:I}", "index", (json_int_t)shard, "size", (json_int_t)shards));
    EACH (item, profile->cases) {
        PUSH(arena, known, item->name.text);
        if ((wanted.count == 0 || strings_contain(wanted, item->name.text)) && position++ % shards == shard - 1)
            PUSH(arena, *cases, item);
    }
    EACH (name, wanted)
        if (!strings_contain(known, *name))
            return FAIL(error, "no case named '%s'; the profile has: %s", *name, join_some(arena, known, 20));
    return true;
}

static int run_task(const Crew *crew, const Task *task)
{
    SCRATCH(arena);
    Setup setup;
    Error error;
    const char *stored;
    Order order = {path_join(&arena, crew->folder.path, task->subfolder), NULL, crew->order.repeat, false};
    bool ok = setup_resolve(&arena, crew->arguments, crew->profile, task->chosen, &setup, &error) &&
              setup_plan(&setup, &error);
    /* Cases that run at once must not take turns at one input. */
    if (crew->jobs > 1 && !setup.job.launch.input)
        setup.job.launch.input = "/dev/null";
    int status = ok ? measure(crew->arguments, &setup, order, &stored) : complain(crew->arguments, &error);
    setup_close(&setup);
    return status;
}

static void start_task(Crew *crew, Task *task)
{
    fflush(NULL);
    pid_t parent = getpid();
    task->has_run = true;
    task->status = STATUS_FAILED;
    if ((task->pid = fork()) == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        int status = getppid() == parent ? run_task(crew, task) : STATUS_FAILED;
        if (status < 0)
            signal_self(-status);
        _exit(status);
    }
    if (task->pid < 0)
        say(format(crew->arena, "cannot start case '%s': %s", task->chosen->name.text, strerror(errno)));
    crew->running += task->pid > 0;
}

static void reap_tasks(Crew *crew)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        EACH (task, crew->tasks)
            if (task->pid == pid) {
                task->status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
                task->pid = 0;
                crew->running--;
                crew->done++;
                if (!crew->status_line.rows && !option_given(crew->arguments, OPTION_QUIET))
                    say(format(crew->arena, "[%lld/%zu] case '%s' %s", (long long)crew->done, crew->tasks.count,
                               task->chosen->name.text, task->status ? "failed" : "is done"));
            }
}

/* What comes from the terminal has reached the cases already. */
static void take_signal(Crew *crew, const struct signalfd_siginfo *info)
{
    int number = (int)info->ssi_signo;
    if (number == SIGCHLD || signal_was_ignored(number))
        return;
    EACH (task, crew->tasks)
        if (task->pid > 0 && info->ssi_code != SI_KERNEL)
            kill(task->pid, number);
    if (signal_asks_to_end(number))
        crew->interruption = number;
    if (number == SIGTSTP || number == SIGTTIN) {
        status_line_hide(&crew->status_line);
        signal_self(number);
    }
}

static void run_tasks(Crew *crew)
{
    int signals = signals_open();
    double began = clock_now();
    for (size_t next = 0; crew->running > 0 || (next < crew->tasks.count && !crew->interruption);) {
        while (next < crew->tasks.count && crew->running < crew->jobs && !crew->interruption)
            start_task(crew, &crew->tasks.items[next++]);
        SCRATCH(arena);
        long seconds = (long)(clock_now() - began);
        if (!option_given(crew->arguments, OPTION_QUIET))
            status_line_show(&crew->status_line,
                             format(&arena, "profrun: %lld of %zu cases done, %lld running, %ld:%02ld",
                                    (long long)crew->done, crew->tasks.count, (long long)crew->running, seconds / 60,
                                    seconds % 60));
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, signals < 0 ? 20 : 1000);
        struct signalfd_siginfo info;
        while (read(signals, &info, sizeof info) == sizeof info)
            take_signal(crew, &info);
        reap_tasks(crew);
    }
    status_line_hide(&crew->status_line);
    if (signals >= 0)
        close(signals);
}

static int gather(Crew *crew, json_t *record)
{
    int status = crew->interruption ? -crew->interruption : 0;
    EACH (task, crew->tasks) {
        Error ignored;
        const char *name = task->chosen->name.text;
        json_t *of_case =
            task->has_run
                ? json_read_stored(format(crew->arena, "%s/%s/" RUN_RECORD, crew->folder.path, task->subfolder),
                                   RUN_FORMAT, &ignored)
                : NULL;
        int code = !task->has_run ? STATUS_FAILED : task->status < 0 ? 128 - task->status : task->status;
        record_add_case(record, name, task->subfolder, code, of_case);
        json_decref(of_case);
        if (task->status && (status == 0 || status == STATUS_EMPTY_REGION))
            status = task->status;
    }
    return status;
}

/* A name in a later case may fail where the first one's did not, but most faults show in the first. */
static bool check_cases(Crew *crew, Cases cases, json_t *record, Error *error)
{
    Table taken = TABLE(Name, Name);
    EACH (chosen, cases) {
        Word input = (*chosen)->input;
        if (input.text && access(input.text, R_OK) != 0)
            return FAIL_AT(error, input.place, "'stdin' is %s, which cannot be read: %s", input.text, strerror(errno));
    }
    /* Named over all cases, so that every shard agrees. */
    table_add(crew->arena, &taken, &(Name){intern(RUN_RECORD)});
    size_t next = 0;
    EACH (item, crew->profile->cases) {
        Name name = intern(safe_file_name(crew->arena, item->name.text));
        while (table_get(&taken, &name))
            name = intern(format(crew->arena, "%s.%u", name, taken.count));
        table_add(crew->arena, &taken, &name);
        if (next < cases.count && cases.items[next] == item)
            PUSH(crew->arena, crew->tasks, (Task){.chosen = cases.items[next++], .subfolder = name});
    }
    Setup setup;
    const Case *first = cases.count ? cases.items[0] : crew->profile->cases.items;
    bool ok =
        setup_resolve(crew->arena, crew->arguments, crew->profile, first, &setup, error) && setup_plan(&setup, error);
    setup.job.command.count -= ok ? first->args.count : 0;
    json_object_set_new(record, "command", json_texts(setup.job.command));
    setup_close(&setup);
    return ok;
}

static bool claim_subfolders(Crew *crew, Error *error)
{
    EACH (task, crew->tasks)
        if (!run_folder_claim(&crew->folder, task->subfolder, error))
            return false;
    return true;
}

int measure_cases(Arena *arena, const Arguments *arguments, const Profile *profile, Order order, const char **stored)
{
    Crew crew = {arena, arguments, profile, order, .folder.lock = -1, .jobs = 1};
    Cases cases;
    Error error;
    json_t *record = record_of_gathering(profile->name);
    json_child(record, "cases");
    json_object_update(record, order.extra);
    bool ok = option_number(arguments, OPTION_JOBS, 1, &crew.jobs, &error) &&
              choose_cases(arena, arguments, profile, &cases, record, &error) &&
              check_cases(&crew, cases, record, &error) &&
              run_folder_open(arena, &crew.folder, profile, order.path, &error) && claim_subfolders(&crew, &error);
    int status = 0;
    if (ok) {
        run_tasks(&crew);
        status = gather(&crew, record);
        ok = run_folder_commit(&crew.folder, record, &error);
    }
    run_folder_close(&crew.folder);
    json_decref(record);
    *stored = ok ? crew.folder.path : NULL;
    return ok ? status : complain(arguments, &error);
}
