#include "cli/verbs/list.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/process.h"
#include "cli/console.h"
#include "launch/environment.h"
#include "symbols/demangle.h"
#include "symbols/entries.h"
#include "symbols/inlined_list.h"
#include "symbols/unmatched.h"

typedef struct {
    Entry entry;
    enum { INLINED_NOWHERE, INLINED_TOO, INLINED_ONLY } inlined;
} Row;
typedef VECTOR(Row) Rows;

static void print_rows(Arena *arena, Rows rows, const Page *page)
{
    static const char *const words[] = {"", "also", "only"}, *const marks[] = {"", " [also inlined]", " [inlined]"};
    Grid grid = {.arena = arena};
    bool has_symbols = !page->format->is_for_people;
    grid_column(&grid, "address", COLUMN_TEXT);
    grid_column(&grid, "size", COLUMN_NUMBER);
    grid_column(&grid, "object", COLUMN_TEXT);
    grid_column(&grid, "name", COLUMN_NAME);
    if (has_symbols)
        grid_columns(&grid, "symbols,inlined", COLUMN_TEXT);
    EACH (row, rows) {
        const Entry *entry = &row->entry;
        grid_text(&grid, format(arena, "0x%" PRIx64, entry->address));
        grid_count(&grid, (int64_t)entry->size);
        grid_text(&grid, has_symbols ? entry->object->path : path_base(entry->object->path));
        grid_text(&grid, has_symbols
                             ? entry->name
                             : format(arena, "%s%s", entry->name, entry->ifunc ? " (IFUNC)" : marks[row->inlined]));
        if (has_symbols) {
            grid_text(&grid, join(arena, entry->symbols, " "));
            grid_text(&grid, words[row->inlined]);
        }
    }
    page_grid(page, &grid);
}

static int compare_rows(const void *a_pointer, const void *b_pointer)
{
    const Entry *a = &((const Row *)a_pointer)->entry, *b = &((const Row *)b_pointer)->entry;
    if (a->object != b->object)
        return a->object->is_executable != b->object->is_executable
                   ? ORDER(b->object->is_executable, a->object->is_executable)
                   : strcmp(a->object->path, b->object->path);
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->address, b->address);
}

typedef struct {
    Name name;
    const Object *object;
} NameInObject;

/* A function that is both real and inlined gets one row. gcc names the inlined copies of a static function without
 * parameters, so the short name is tried too. */
static Rows rows_of(Arena *arena, Entries entries, ListedFunctions inlined)
{
    Rows rows = {0};
    Table names = TABLE(NameInObject, NameInObject);
    EACH (function, inlined)
        table_add(arena, &names, &(NameInObject){function->name, function->object});
    bool *is_real = NEW(arena, bool, inlined.count);
    EACH (entry, entries) {
        SCRATCH(scratch);
        uint32_t row = table_find(&names, &(NameInObject){intern(stable_name(&scratch, entry->name)), entry->object});
        if (row == NO_ROW && inlined.count)
            row = table_find(&names, &(NameInObject){intern(brief_name(&scratch, entry->name)), entry->object});
        if (row != NO_ROW)
            is_real[row] = true;
        PUSH(arena, rows, (Row){*entry, row == NO_ROW ? INLINED_NOWHERE : INLINED_TOO});
    }
    EACH (function, inlined)
        if (!is_real[function - inlined.items])
            PUSH(arena, rows,
                 (Row){{function->object, function->address, function->size, .name = function->name}, INLINED_ONLY});
    SORT(rows, compare_rows);
    return rows;
}

/* Without a pattern, the system's libraries would drown the program's own functions. */
static bool list(Arena *arena, const Arguments *arguments, const Program *program, const Page *page, Error *error)
{
    const char *name = operand(arguments, 1);
    if (!program->executable)
        return FAIL(error, "%s is a script or some other file, not an ELF program; list the real program",
                    program->name);
    Objects objects = {0};
    EACH (object, program->objects)
        if (*object == program->executable || (name ? !(*object)->is_loader : !object_is_system(*object)))
            PUSH(arena, objects, *object);
    Rows rows = rows_of(arena, entries_matching(arena, objects, name ? name : "*"), list_inlined(arena, objects, name));
    if (name && rows.count == 0) {
        Pattern pattern = pattern_compile(arena, name);
        return fail_on_unmatched(arena, program, objects, &pattern, (Place){0}, "a region", error);
    }
    print_rows(arena, rows, page);
    if (!name && program->executable->is_stripped)
        warn(format(arena,
                    "%s is stripped, so only what it exports is listed; with a pattern, its libraries are searched too",
                    program->name));
    return true;
}

static int run(Arena *arena, const Arguments *arguments)
{
    Page page;
    Error error;
    if (!expect_operands(arguments, 1, 2, &error) || !page_open(arguments, stdout, &page, &error))
        return complain(&error);
    Profile profile = profile_default();
    Program program = {.name = arguments->operands.items[0], .environment = environment_for(arena, &profile, NULL)};
    program.path =
        is_file(program.name) ? program.name : find_command(arena, program.name, getenv("PATH"), NULL, &error);
    bool ok = program.path && program_open(arena, &program, &error) && list(arena, arguments, &program, &page, &error);
    program_close(&program);
    return ok ? 0 : complain(&error);
}

const Verb list_verb = {
    .name = "list",
    .usage = "PROGRAM [PATTERN]",
    .summary = "list the functions that can be regions",
    .examples = "profrun list ./app\n"
                "profrun list ./app 'lookup_*'",
    .options = OPTIONS(OPTION_FORMAT),
    .run = run,
};
