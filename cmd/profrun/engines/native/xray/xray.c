#include "engines/native/xray/xray.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "engines/native/native.h"
#include "engines/native/tracing.h"
#include "engines/native/xray/handler_setup.h"

enum { SLED_TAIL = 2, SLED_CODE_LENGTH = 11, RELATIVE_SINCE_VERSION = 2 };

/* An entry of the section xray_instr_map. */
typedef struct {
    int64_t address, function;
    uint8_t kind, always, version, padding[13];
} Sled;
typedef VECTOR(Sled) Sleds;

static Sleds read_sleds(Arena *arena, const Object *object)
{
    Sleds sleds = {0};
    uint64_t base = 0;
    const Elf_Data *data = object_section(object, "xray_instr_map", &base);
    for (size_t at = 0; data && at + sizeof(Sled) <= data->d_size; at += sizeof(Sled)) {
        Sled sled;
        memcpy(&sled, (const char *)data->d_buf + at, sizeof sled);
        if (sled.version >= RELATIVE_SINCE_VERSION) {
            sled.address += (int64_t)(base + at);
            sled.function += (int64_t)(base + at + offsetof(Sled, function));
        }
        PUSH(arena, sleds, sled);
    }
    return sleds;
}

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
    plan->description = "a preloaded handler on XRay's sleds";
    return true;
}

typedef struct {
    uint64_t address;
    const char *symbol;
    uint64_t number;
} Known;

/* XRay reports a tail call as the caller's end, so the handler must know what may be its callee. */
static uint64_t tail_targets(const Object *object, const Table *known, const Sled *sled)
{
    uint64_t jump = (uint64_t)sled->address + SLED_CODE_LENGTH;
    const unsigned char *code = object_code(object, jump, MAX_BRANCH_LENGTH);
    bool through_pointer = false;
    uint64_t target = code ? object->processor->branch_target(code, jump, &through_pointer) : 0;
    const Known *callee = table_get(known, &target);
    if (!target || through_pointer)
        return UINT64_MAX;
    return callee && callee->number ? UINT64_C(1) << callee->number % 64 : 0;
}

/* XRay numbers the functions in the order of their sleds. */
static XRaySetup *make_setup(Tracing *tracing, size_t *size)
{
    Arena *arena = tracing->job->arena;
    const Object *object = tracing->job->program->executable;
    Sleds sleds = read_sleds(arena, object);
    Table known = TABLE(uint64_t, Known);
    EACH (symbol, object->functions)
        ((Known *)table_put(arena, &known, &symbol->address))->symbol = symbol->name;
    EACH (sled, sleds) {
        Known *function = table_put(arena, &known, &sled->function);
        if (sled == sleds.items || sled->function != sled[-1].function)
            function->number =
                tracing_add_function(tracing, (TracedFunction){function->symbol, object, function->address});
    }
    *size = sizeof(XRaySetup) + tracing->functions.count * sizeof(XRayFunction);
    XRaySetup *setup = arena_alloc(arena, *size);
    struct stat file = {0};
    stat(object->path, &file);
    *setup = (XRaySetup){file.st_dev,
                         file.st_ino,
                         object_function(object, "__xray_set_handler")->address,
                         object_function(object, "__xray_patch")->address,
                         tracing->start,
                         .function_count = tracing->functions.count};
    for (size_t i = 0; i < tracing->functions.count; i++)
        setup->functions[i].roles = tracing->roles.items[i];
    EACH (sled, sleds)
        if (sled->kind == SLED_TAIL)
            setup->functions[((Known *)table_get(&known, &sled->function))->number].tail_targets |=
                tail_targets(object, &known, sled);
    return setup;
}

static bool write_setup(Tracing *tracing, const char *folder, Error *error)
{
    Arena *arena = tracing->job->arena;
    size_t size;
    const XRaySetup *setup = make_setup(tracing, &size);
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
    if (content.length < sizeof *setup || !setup->is_patched)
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
        WARN(tracing->job->arena, measurement->warnings,
             "the program was killed: its calls are all counted, but each thread's time since its last call or return "
             "is lost");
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
    bool ok = tracing_open(&tracing, execution, PROFRUN_DRIVES_XRAY, error) && write_setup(&tracing, folder, error) &&
              execution_preload(execution, "libprofrun-xray.so", error) &&
              native_launch(execution, plan->command, measurement, error);
    if (ok) {
        PUSH(arena, measurement->engine_files, folder);
        tracing_add_regions(&tracing, plan, measurement);
        ok = collect(&tracing, folder, measurement, error);
    }
    markers_close(&tracing.markers);
    return ok;
}

const Engine xray_engine = {"xray", needs, plan, run, .sees_addresses = false};
