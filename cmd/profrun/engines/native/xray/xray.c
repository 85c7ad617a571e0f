#include "engines/native/xray/xray.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "engines/native/native.h"
#include "engines/native/xray/setup.h"

/* Nanoseconds that the sleds and the handler add to a call, besides reading the clock. */
enum { CALL_OVERHEAD = 40 };

static const char *needs(Arena *arena, const Program *program)
{
    const Object *executable = program->executable;
    (void)arena;
    if (!executable || !object_section(executable, "xray_instr_map", NULL))
        return "clang: -fxray-instrument -fxray-instruction-threshold=1; LDC: -fxray-instrument "
               "-fxray-instruction-threshold=1; gcc and GDC have no XRay";
    if (!executable->interpreter || !executable->processor)
        return "a dynamically linked x86-64 program";
    if (!object_function(executable, "__xray_patch") || !object_function(executable, "__xray_set_handler"))
        return "XRay's runtime and its symbols: link with -fxray-instrument too, and do not strip";
    return NULL;
}

static bool check_entry(const Job *job, const Region *region, const Entry *entry, Error *error)
{
    SCRATCH(arena);
    if (entry->object != job->program->executable)
        return FAIL_AT(error, region->name.place,
                       "region '%s' is in %s, and XRay cannot see into a shared library; use callgrind or uftrace",
                       region->name.text, entry->object->path);
    Sleds sleds = read_sleds(&arena, entry->object);
    EACH (sled, sleds)
        if (!entry->address || (uint64_t)sled->function == entry->address)
            return true;
    return FAIL_AT(error, region->name.place,
                   "the compiler left '%s' uninstrumented, so XRay cannot measure it\n"
                   "  build its file with -fxray-instrument -fxray-instruction-threshold=1",
                   entry->name);
}

static bool plan(const Job *job, Plan *plan, Error *error)
{
    if (!native_plan(job, "xray", needs(job->arena, job->program), plan, error) ||
        !native_check_entries(job, check_entry, error))
        return false;
    native_warn_of_libraries(job, plan, NULL, "XRay instruments only the executable, so its time goes to its callers");
    plan->description = job->profile->inner == NO ? "a preloaded handler on the regions' own sleds"
                                                  : "a preloaded handler on XRay's sleds";
    return true;
}

static bool write_setup(Tracing *tracing, const char *folder, Error *error)
{
    Arena *arena = tracing->job->arena;
    size_t size;
    const XRaySetup *setup = xray_make_setup(tracing, &size);
    NewFile file;
    if (!make_folders(folder, error) || !new_file_open(arena, &file, path_join(arena, folder, XRAY_SETUP_FILE), error))
        return false;
    fwrite(setup, size, 1, file.stream);
    return new_file_commit(&file, error);
}

/* The file is sparse, and far longer than its tree; it is cut to size first. */
static const TraceTree *read_tree(Arena *arena, const char *path, Error *error)
{
    TraceTree header = {0};
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd >= 0 && read(fd, &header, sizeof header) == sizeof header && header.count <= MAX_TREE_NODES &&
        ftruncate(fd, (off_t)(sizeof header + header.count * sizeof(TraceNode))) != 0)
        header.count = 0;
    if (fd >= 0)
        close(fd);
    Text content;
    if (!read_file(arena, path, TRACE_TREE_SIZE, &content, error))
        return NULL;
    /* A process may die between making the file and sizing it. */
    return content.length == sizeof header + header.count * sizeof(TraceNode) ? (const TraceTree *)content.data
                                                                              : NEW(arena, TraceTree, 1);
}

static bool collect(Tracing *tracing, const char *folder, Measurement *measurement, Error *error)
{
    SCRATCH(arena);
    Text content;
    if (!read_file(&arena, path_join(&arena, folder, XRAY_SETUP_FILE), SIZE_MAX - 1, &content, error))
        return false;
    const XRaySetup *setup = (const XRaySetup *)content.data;
    if (content.length < sizeof *setup + tracing->functions.count * sizeof *setup->functions || !setup->is_patched)
        return FAIL(error, "XRay's sleds could not be patched in %s", tracing->job->program->name);
    if (setup->lost_thread)
        return FAIL(error, "a thread could not be traced; is the disk under TMPDIR full?");
    VECTOR(const TraceTree *) trees = {0};
    Strings names = list_folder(&arena, folder);
    EACH (name, names) {
        if (!starts_with(*name, XRAY_TREE_PREFIX))
            continue;
        const TraceTree *tree = read_tree(&arena, path_join(&arena, folder, *name), error);
        if (!tree)
            return false;
        PUSH(&arena, trees, tree);
    }
    if (WIFSIGNALED(measurement->outcome.status))
        WARN(tracing->job->arena, measurement->caveats, LOST_PROCESS,
             "the program was killed: its calls are all counted, but each thread's time since its last call or return "
             "is lost");
    else
        xray_warn_of_unseen_ends(tracing, setup, &measurement->caveats);
    return tracing_add_trees(tracing, trees.items, trees.count, measurement, error);
}

static bool run(Execution *execution, const Plan *plan, Measurement *measurement, Error *error)
{
    const Job *job = execution->job;
    Arena *arena = job->arena;
    const char *folder = execution_fixed_length_path(execution, "xray.data");
    execution_set_variable(execution, format(arena, XRAY_FOLDER_VARIABLE "=%s", folder));
    execution_set_variable(execution, "XRAY_OPTIONS");
    Tracing tracing;
    bool ok = tracing_open(&tracing, execution, PROFRUN_DRIVES_XRAY, CALL_OVERHEAD, error) &&
              write_setup(&tracing, folder, error) && execution_preload(execution, "libprofrun-xray.so", error) &&
              native_launch(execution, plan->command, measurement, error);
    if (ok) {
        PUSH(arena, measurement->engine_files, folder);
        tracing_add_regions(&tracing, plan, measurement);
        ok = collect(&tracing, folder, measurement, error);
    }
    markers_close(&tracing.markers);
    return ok;
}

static bool can_leave_out_inner(const Program *program)
{
    return program->executable != NULL;
}

const Engine xray_engine = {"xray", needs, plan, run, .can_leave_out_inner = can_leave_out_inner};
