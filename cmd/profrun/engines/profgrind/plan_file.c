#include "engines/profgrind/plan_file.h"

#include <errno.h>
#include <sys/mman.h>

#include "base/files.h"
#include "engines/profgrind/ranges.h"
#include "engines/profgrind/roles.h"
#include "engines/profgrind/tool_file.h"
#include "launch/script.h"

typedef struct {
    Name items; /* the roles as text */
    uint64_t number;
} FragmentRoles;

#define ADD_ITEMS(text, vector) \
    ((vector).count ? text_add_bytes((text), (const char *)(vector).items, (vector).count * sizeof *(vector).items) \
                    : (void)0)

static void append(PlanFile *file, PlanKind kind, Text *content)
{
    while (content->length % 8)
        text_add_char(content, '\0');
    RecordHeader header = {.kind = kind, .length = content->length};
    header.checksum = record_checksum(&header, content->data);
    fwrite(&header, sizeof header, 1, file->file);
    fwrite(content->data, 1, content->length, file->file);
}

static Text text_of(Arena *arena, const void *bytes, size_t length)
{
    Text text = {.arena = arena};
    text_add_bytes(&text, bytes, length);
    return text;
}

static void append_bytes(PlanFile *file, PlanKind kind, const void *bytes, size_t length)
{
    SCRATCH(arena);
    Text content = text_of(&arena, bytes, length);
    append(file, kind, &content);
}

static bool publish(PlanFile *file, Error *error)
{
    if (fflush(file->file) != 0 || ferror(file->file))
        return FAIL(error, "cannot write in %s: %s", file->execution->workspace, strerror(errno));
    file->board->plan_length = (uint64_t)ftello(file->file);
    return true;
}

static void append_settings(PlanFile *file)
{
    SCRATCH(arena);
    Text content = text_of(&arena, &file->plan->settings, sizeof file->plan->settings);
    EACH (region, file->plan->regions) {
        PlanRegion planned = region->planned;
        if (region->target->kind == REGION_MARKER)
            planned.marker = (uint8_t)markers_index(file->markers, region->target->region);
        text_add_bytes(&content, (const char *)&planned, sizeof planned);
    }
    append(file, PLAN_SETTINGS, &content);
    if (file->markers->table)
        append_bytes(file, PLAN_MARKERS, file->markers->path, strlen(file->markers->path) + 1);
}

bool plan_file_open(PlanFile *file, Error *error)
{
    const char *workspace = file->execution->workspace;
    file->objects = TABLE(Name, DescribedObject);
    file->fragment_roles = TABLE(Name, FragmentRoles);
    EACH (unfound, file->execution->job->targets->unfound)
        PUSH(&file->arena, file->unfound, *unfound);
    file->board = execution_share(file->execution, path_join(&file->arena, workspace, BOARD_FILE),
                                  board_size(file->execution->job->tests != NULL), error);
    if (!file->board)
        return false;
    if (!(file->file = fopen(path_join(&file->arena, workspace, PLAN_FILE), "we")))
        return FAIL(error, "cannot write in %s: %s", workspace, strerror(errno));
    append_settings(file);
    return publish(file, error);
}

void plan_file_close(PlanFile *file)
{
    if (file->file)
        fclose(file->file);
    if (file->board)
        munmap(file->board, board_size(file->execution->job->tests != NULL));
    arena_release(&file->arena);
}

static uint32_t append_roles(PlanFile *file, RoleSet roles)
{
    SCRATCH(arena);
    if (!roles.items.count && !roles.plan.duties && !is_of_suite(&roles.plan) && !roles.plan.traits &&
        !roles.plan.allocator.kind && !roles.plan.routine)
        return 0;
    roles.plan.count = (uint32_t)roles.items.count;
    Text content = text_of(&arena, &roles.plan, sizeof roles.plan);
    ADD_ITEMS(&content, roles.items);
    append(file, PLAN_ROLES, &content);
    PUSH(&file->arena, file->role_names, roles.name ? copy(&file->arena, roles.name) : NULL);
    return (uint32_t)file->role_names.count;
}

static uint64_t number_of_fragment(PlanFile *file, RoleSet roles)
{
    SCRATCH(arena);
    Text items = {.arena = &arena};
    EACH (item, roles.items)
        text_printf(&items, "%u:%u ", item->region, item->roles);
    FragmentRoles *known = table_put(&file->arena, &file->fragment_roles, &(Name){intern(text_string(&items))});
    roles.name = "an inlined copy or a line";
    return known->number ? known->number : (known->number = append_roles(file, roles));
}

const Object *plan_file_runner_of(const PlanFile *file, const char *path)
{
    SCRATCH(arena);
    const Program *program = file->execution->job->program;
    Strings command = with_interpreter(&arena, (Strings){&path, 1, 0}, program->environment, NULL);
    const char *real = path_real(&arena, command.items[0]);
    return real ? loaded_object(file->loaded, real) : NULL;
}

/* All that the tool must know before it follows an exec of the file. */
static PlanCode describe_program(const PlanFile *file, const char *path, const Object *object)
{
    SCRATCH(arena);
    const Job *job = file->execution->job;
    const Object *runner = object ? object : plan_file_runner_of(file, path);
    if (!runner || !runner->is_executable)
        return (PlanCode){0};
    PlanCode code = {.runs_natively = !profgrind_can_run(runner, job->program)};
    Strings variables = counting_variables(&arena, job, runner);
    char *next = code.variables;
    EACH (variable, variables)
        next = stpcpy(next, *variable) + 1;
    return code;
}

/* If names are looked up in every program that runs, this looks them up in an object that was not known before the
 * run. */
static bool search(Arena *arena, PlanFile *file, const Object *object, Targets *targets, Error *error)
{
    const Job *job = file->execution->job;
    bool is_new = job->targets->searches_children && !is_preloaded_by_tools(object->path);
    EACH (known, job->program->objects)
        is_new &= *known != object;
    *targets = *job->targets;
    if (!is_new)
        return true;
    if (!targets_resolve_in(arena, job->profile, job->targets, object, targets, error))
        return false;
    KEEP_THOSE(file->unfound, unfound, targets_lack(targets, unfound->name));
    caveats_join(&file->arena, &file->caveats, targets->doubts.caveats);
    return true;
}

/* A stripped file still names its compilers, or else the sources of Rust's library in its messages. */
static bool has_rust(const Object *object)
{
    const Elf_Data *compilers = object_section(object, ".comment", NULL),
                   *texts = object_section(object, ".rodata", NULL);
    if (compilers && compilers->d_buf && memmem(compilers->d_buf, compilers->d_size, "rustc", strlen("rustc")))
        return true;
    return object_mentions(object, "_Unwind_Resume") && texts && texts->d_buf &&
           memmem(texts->d_buf, texts->d_size, "library/std/src/", strlen("library/std/src/"));
}

static Text describe_code(Arena *arena, PlanFile *file, const Targets *targets, const Object *object, PlanCode code)
{
    ObjectRoles roles = roles_in(arena, file->execution->job, file->plan, targets, object);
    CodeAddresses entries = {0};
    EACH (entry, roles.entries)
        PUSH(arena, entries, entry->address);
    PlanSegments segments = segments_of(arena, object);
    PlanRanges ranges = ranges_of(arena, object, entries);
    const Symbol *freeres = is_preloaded_by_tools(object->path) ? object_function(object, "_vgnU_freeres") : NULL;
    code.segment_count = (uint32_t)segments.count;
    code.range_count = (uint32_t)ranges.count;
    code.fragment_count = (uint32_t)roles.fragments.count;
    code.roles = append_roles(file, roles.of_all_code);
    code.is_rust = has_rust(object);
    code.freeres = freeres ? freeres->address : 0;
    EACH (range, ranges)
        range->roles = code.roles;
    EACH (entry, roles.entries)
        AT(ranges, count_up_to(ranges.items, ranges.count, sizeof(PlanRange), entry->address) - 1)->roles =
            append_roles(file, entry->roles);
    Text content = text_of(arena, &code, sizeof code);
    ADD_ITEMS(&content, segments);
    ADD_ITEMS(&content, ranges);
    EACH (fragment, roles.fragments)
        text_add_bytes(&content,
                       (const char *)&(PlanFragment){fragment->address, number_of_fragment(file, fragment->roles)},
                       sizeof(PlanFragment));
    return content;
}

/* The tool cannot watch a marker library whose symbols were stripped, so this makes the library report by client
 * requests. That is early enough, since the process waits for the object's description before it runs any of its
 * code. */
static void wake_stripped_library(const PlanFile *file, const Object *object)
{
    const Counting *counting = &file->plan->counting;
    if ((counting->uses_markers || counting->may_meet_markers) &&
        object_section(object, ".note.profrun.markers", NULL) && !object_function(object, "profrun_begin") &&
        !object_function(object, "callgrind_start"))
        file->markers->table->driver = PROFRUN_DRIVES_CALLGRIND;
}

DescribedObject *plan_file_describe(PlanFile *file, const char *path, Error *error)
{
    SCRATCH(arena);
    Name name = intern(path);
    DescribedObject *described = table_get(&file->objects, &name);
    if (described)
        return described;
    const Object *object = loaded_object(file->loaded, path);
    Targets targets;
    if (object && !search(&arena, file, object, &targets, error))
        return NULL;
    described = table_put(&file->arena, &file->objects, &name);
    described->object = object;
    PlanCode program = describe_program(file, path, object);
    Text code =
        object ? describe_code(&arena, file, &targets, object, program) : text_of(&arena, &program, sizeof program);
    if (object)
        wake_stripped_library(file, object);
    append_bytes(file, PLAN_OBJECT, path, strlen(path) + 1);
    append(file, PLAN_CODE, &code);
    return publish(file, error) ? described : NULL;
}

bool plan_file_filter(PlanFile *file, FilterAction action, const char *text, Error *error)
{
    SCRATCH(arena);
    if (strlen(text) >= MAX_FILTER_SIZE)
        return FAIL(error, "a test's name is too long for the suite's filter, which must be under %d bytes; shorten it",
                    MAX_FILTER_SIZE);
    Text content = text_of(&arena, &(PlanFilter){action}, sizeof(PlanFilter));
    text_add_bytes(&content, text, strlen(text) + 1);
    append(file, PLAN_FILTER, &content);
    return publish(file, error);
}

bool plan_file_order(PlanFile *file, PlanOrder order, Error *error)
{
    file->orders++;
    append_bytes(file, PLAN_ORDER, &order, sizeof order);
    return publish(file, error);
}
