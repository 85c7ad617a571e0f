#include "engines/native/uftrace/uftrace.h"

#include <sys/wait.h>

#include "base/files.h"
#include "base/process.h"
#include "engines/native/native.h"
#include "engines/native/uftrace/patching.h"
#include "engines/native/uftrace/records.h"
#include "engines/native/uftrace/sessions.h"
#include "symbols/code.h"

/* Nanoseconds that recording adds to a call, besides reading the clock. */
enum { CALL_OVERHEAD = 100 };

static const char *find_uftrace(Arena *arena)
{
    Error ignored;
    const char *path = find_command(arena, "uftrace", getenv("PATH"), NULL, &ignored);
    return path ? path_absolute(arena, path) : NULL;
}

/* The function that the compiler made each of this file's functions call, or NULL. */
static const char *hook_of(const Object *object)
{
    static const char *const hooks[] = {"mcount", "_mcount", "__fentry__", "__cyg_profile_func_enter"};
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        if (!strings_contain(object->imports, hooks[i]))
            continue;
        /* The marker library imports the last hook for its own use, so the import alone proves nothing. */
        if (i + 1 < COUNT_OF(hooks) || !object_function(object, "profrun_trace_on"))
            return hooks[i];
        EACH (symbol, object->functions)
            if (symbol->size && !starts_with(symbol->name, "profrun_") &&
                code_calls_import(object, symbol->address, MIN(symbol->size, 128), hooks[i]))
                return hooks[i];
    }
    return NULL;
}

static const char *needs(Arena *arena, const Program *program)
{
    if (!find_uftrace(arena))
        return "uftrace itself, which is not installed: `apt install uftrace`";
    if (!program->executable || !program->executable->interpreter || program->executable->is_stripped)
        return "a dynamically linked program with its symbols; best with gcc, clang and GDC: -finstrument-functions or "
               "-pg; LDC: -finstrument-functions";
    return NULL;
}

static bool check_entry(const Job *job, const Region *region, const Entry *entry, Error *error)
{
    const char *hook = hook_of(entry->object);
    if (!hook && entry->object != job->program->executable)
        return FAIL_AT(error, region->name.place,
                       "region '%s' is in %s, which uftrace cannot see into\n  build it with -finstrument-functions or "
                       "-pg, or use callgrind",
                       region->name.text, entry->object->path);
    if (hook && !code_calls_import(entry->object, entry->address, entry->size, hook))
        return FAIL_AT(error, region->name.place,
                       "the compiler left '%s' uninstrumented, so uftrace cannot measure it\n  build its file with the "
                       "same -finstrument-functions or -pg as the rest",
                       entry->name);
    /* uftrace filters by names alone. */
    for (size_t i = 0; i < entry->symbols.count; i++) {
        const Symbol *first = object_function(entry->object, entry->symbols.items[i]);
        const Symbol *own = object_function(job->program->executable, entry->symbols.items[i]);
        if (first && own && entry->object != job->program->executable && region->object.text)
            return FAIL_AT(error, region->name.place,
                           "the program has a '%s' too, and uftrace cannot tell the two apart; use callgrind",
                           entry->name);
    }
    return true;
}

static bool is_seen(const Object *library)
{
    return hook_of(library) != NULL;
}

static bool throws_in_d(const Program *program)
{
    return program_user_of(program, "_d_throw") || program_user_of(program, "_d_throw_exception");
}

/* Where uftrace rewrites return addresses, D's exceptions cannot unwind. */
static bool estimates_returns(const Program *program)
{
    const char *hook = hook_of(program->executable);
    return (!hook || !starts_with(hook, "__cyg")) && throws_in_d(program);
}

static bool can_leave_out_inner(const Program *program)
{
    return program->executable && !estimates_returns(program);
}

static bool has_inner_hooks(const Program *program)
{
    return program->executable && hook_of(program->executable);
}

/* From 0.14 on, --disable prints a notice into the program's output. */
static const char *option_to_begin_off(const char *version)
{
    char *rest;
    long major = strtol(version, &rest, 10), minor = strtol(rest + (*rest == '.'), NULL, 10);
    return major > 0 || minor >= 14 ? "--trace=off" : "--disable";
}

/* Every function that a region names. For the whole program, which is timed from its first traced function, that is
 * main. */
static Entries outer_functions(const Job *job)
{
    Entries all = {0};
    EACH (target, job->targets->regions) {
        const Symbol *main = object_function(job->program->executable, "main");
        if (target->kind == REGION_PROGRAM && main && job->profile->inner == NO && !markers_are_regions(job))
            entries_at(job->arena, job->program->executable, (CodeAddresses){&(uint64_t){main->address}, 1, 1}, &all);
        if (!target->whole_object)
            entries_join(job->arena, &all, target->functions);
        entries_join(job->arena, &all, target->within);
        entries_join(job->arena, &all, target->exclude);
    }
    return all;
}

/* uftrace counts depth anew at each filter, so a depth of 1 records only the filtered functions, however they nest. */
static void add_selection(const Job *job, Strings *command)
{
    Arena *arena = job->arena;
    bool patches = !hook_of(job->program->executable), traces_all = false;
    if (job->profile->inner == NO) {
        PUSH(arena, *command, "--depth=1");
        add_option_for_each(arena, command, "--patch", patches ? outer_functions(job) : (Entries){0});
        add_option_for_each(arena, command, "--filter", outer_functions(job));
        if (markers_are_regions(job))
            PUSH(arena, *command, "--filter=profrun_trace_*");
        return;
    }
    PUSH(arena, *command, "--depth=65534");
    if (patches)
        PUSH(arena, *command, "--patch=*");
    EACH (target, job->targets->regions)
        traces_all |= target->kind != REGION_FUNCTIONS || target->whole_object;
    for (size_t i = 0; i < job->targets->regions.count && !traces_all; i++) {
        const Target *target = &job->targets->regions.items[i];
        add_option_for_each(arena, command, "--filter", target->within.count ? target->within : target->functions);
        add_option_for_each(arena, command, "--filter", target->exclude);
    }
}

static Strings command_for(const Job *job, const char *version, const char *data)
{
    Arena *arena = job->arena;
    Strings command = split(arena, "uftrace record --demangle=no --match=glob --no-event --max-stack=65535", ' ');
    command.items[0] = find_uftrace(arena);
    PUSH(arena, command, format(arena, "--data=%s", data));
    /* uftrace follows longjmp only if it sees library calls. */
    if (!program_user_of(job->program, "_setjmp") && !program_user_of(job->program, "__sigsetjmp"))
        PUSH(arena, command, "--no-libcall");
    if (estimates_returns(job->program))
        PUSH(arena, command, "--estimate-return");
    if (markers_are_regions(job)) {
        PUSH(arena, command, option_to_begin_off(version));
        PUSH(arena, command, "-Tprofrun_trace_on@trace_on");
        PUSH(arena, command, "-Tprofrun_trace_off@trace_off");
    }
    add_selection(job, &command);
    PUSH(arena, command, "--");
    EACH (word, job->command)
        PUSH(arena, command, *word);
    return command;
}

static void warn_of_hooks(const Job *job, Plan *plan)
{
    Arena *arena = job->arena;
    bool patches = !hook_of(job->program->executable), has_inner = job->profile->inner != NO;
    if (throws_in_d(job->program) && !estimates_returns(job->program))
        WARN(arena, plan->caveats, NOTE_ENGINE,
             "the hooks do not see a D exception leave a function, so such a call runs on until its caller returns, "
             "and takes in what that calls; xray has no such fault");
    if (patches && has_inner)
        WARN(arena, plan->caveats, NOTE_ENGINE,
             "%s has no hooks, so uftrace patches it, and skips functions that it cannot patch; "
             "-finstrument-functions or -pg covers them all",
             job->program->name);
    if (!patches && !has_inner)
        WARN(arena, plan->caveats, NOTE_SETTING,
             "every function of %s calls uftrace's hook, recorded or not, so `inner: no` cannot give it its full "
             "speed; build it without -pg and -finstrument-functions",
             job->program->name);
}

static bool plan(const Job *job, Plan *plan, Error *error)
{
    Arena *arena = job->arena;
    if (!native_plan(job, "uftrace", needs(arena, job->program), plan, error) ||
        !native_check_entries(job, check_entry, error))
        return false;
    if (job->profile->inner == NO && estimates_returns(job->program))
        return FAIL(
            error,
            "uftrace cannot honour 'inner: no' in a D program with exceptions, where it must estimate each return "
            "from the next call; use xray");
    native_warn_of_libraries(job, plan, is_seen,
                             "it was built without -finstrument-functions or -pg, so its time goes to its callers");
    const char *uftrace = find_uftrace(arena), *output;
    if (!process_output(arena, (const char *[]){uftrace, "--version", NULL}, (Strings){0}, NULL, &output) ||
        !strchr(output, ' '))
        return FAIL(error, "%s does not work; it said: %s", uftrace, output);
    output += strcspn(output, "0123456789");
    plan->version = copy_bytes(arena, output, strcspn(output, " \n"));
    plan->command = command_for(job, plan->version, TRACE_FOLDER);
    bool patches = !hook_of(job->program->executable);
    plan->description = patches ? "uftrace, patching the program as it starts" : "uftrace, on the compiler's hooks";
    warn_of_hooks(job, plan);
    return !patches || check_patches(job, plan, outer_functions(job), error);
}

/* uftrace does not pass the program's status on, but it records it. */
static bool recover_status(const Job *job, const char *data, Measurement *measurement, Error *error)
{
    Text own;
    const char *status = read_file(job->arena, path_join(job->arena, data, "info"), 1 << 20, &own, error)
                             ? memmem(own.data, own.length, "\nexit_status:", strlen("\nexit_status:"))
                             : NULL;
    if (!status)
        return FAIL(error, "uftrace could not record %s", job->program->name);
    measurement->outcome.status = (int)strtol(status + strlen("\nexit_status:"), NULL, 10);
    if (WIFSIGNALED(measurement->outcome.status))
        WARN(job->arena, measurement->caveats, LOST_PROCESS,
             "the program was killed: the calls that were open then, and their time, may be lost");
    return true;
}

static bool run(Execution *execution, const Plan *plan, Measurement *measurement, Error *error)
{
    const Job *job = execution->job;
    const char *data = path_join(job->arena, execution->workspace, TRACE_FOLDER);
    Tracing tracing;
    bool ok = tracing_open(&tracing, execution, PROFRUN_DRIVES_UFTRACE, CALL_OVERHEAD, error) &&
              native_launch(execution, command_for(job, plan->version, data), measurement, error) &&
              recover_status(job, data, measurement, error);
    if (ok) {
        PUSH(job->arena, measurement->engine_files, data);
        tracing_add_regions(&tracing, plan, measurement);
        ok = uftrace_read_records(&tracing, data, measurement, error);
    }
    EACH (region, measurement->regions)
        region->accuracy = estimates_returns(job->program)
                               ? "the time of each return is estimated, so that D's exceptions work"
                               : NULL;
    markers_close(&tracing.markers);
    return ok;
}

const Engine uftrace_engine = {"uftrace",
                               needs,
                               plan,
                               run,
                               .sweep = remove_trace_buffers,
                               .can_leave_out_inner = can_leave_out_inner,
                               .has_inner_hooks = has_inner_hooks};
