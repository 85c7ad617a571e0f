#include "symbols/line_spans.h"

#include <dwarf.h>

#include "base/files.h"
#include "symbols/demangle.h"
#include "symbols/line_table.h"
#include "symbols/unit_filter.h"

typedef struct {
    Arena *arena;
    const LineRange *lines;
    const char *wanted; /* the file of `lines`, normalised */
    Strings paths;      /* the source files that match `wanted` */
    bool has_debug_info, has_code;
} Search;

typedef struct {
    Arena arena;
    const Search *search;
    const Object *object;
    const UnitLines *table;
    bool *fits; /* for each file of `table`, whether it matches */
    CodeRanges ranges;
    Spans found;
    CodeAddresses hosts;
} UnitSearch;

/* Whether `tail` is the last components of `path`. Callers try both orders, since debug information may hold relative
 * paths too. */
static bool is_tail(const char *path, const char *tail)
{
    size_t length = strlen(path), tail_length = strlen(tail);
    return ends_with(path, tail) && (length == tail_length || path[length - tail_length - 1] == '/');
}

static bool find_files(Search *search, Dwarf_Die *unit, UnitSearch *in_unit)
{
    bool any = false;
    const UnitLines *table = in_unit->table = unit_lines(in_unit->object, unit);
    in_unit->fits = NEW(&in_unit->arena, bool, table->files.count);
    for (size_t i = 0; i < table->files.count; i++) {
        const char *name = table->files.items[i].name;
        if (!name || !equal(path_base(name), path_base(search->wanted)))
            continue;
        const char *path = unit_path(&in_unit->arena, unit, unit_lines_path(&in_unit->arena, table, i));
        if (!is_tail(path, search->wanted) && !is_tail(search->wanted, path))
            continue;
        if (!strings_contain(search->paths, path))
            PUSH(search->arena, search->paths, copy(search->arena, path));
        any = in_unit->fits[i] = true;
    }
    return any;
}

static bool is_wanted(const UnitSearch *in_unit, size_t file, int64_t line)
{
    const LineRange *lines = in_unit->search->lines;
    return line >= lines->first && line <= lines->last && file < in_unit->table->files.count && in_unit->fits[file];
}

static void add_rows(UnitSearch *in_unit)
{
    EACH (sequence, in_unit->table->sequences)
        for (const LineRow *row = sequence->rows; row + 1 < sequence->rows + sequence->count; row++)
            if (is_wanted(in_unit, row->file, row->line) && row->address < row[1].address)
                PUSH(&in_unit->arena, in_unit->ranges, (CodeRange){row->address, row[1].address});
}

/* gcc describes the body of f.part.0 as a copy of f, called at the line where f is declared. That is not a real
 * call. */
static bool is_split_off(Dwarf_Die *inlined, uint32_t call_line)
{
    return call_line == die_number(inlined, DW_AT_decl_line) &&
           die_number(inlined, DW_AT_call_column) == die_number(inlined, DW_AT_decl_column) &&
           die_number(inlined, DW_AT_call_column) != 0;
}

static void add_copy(void *self, Dwarf_Die *inlined, Dwarf_Die *function, uint64_t entry, int depth)
{
    (void)function, (void)entry, (void)depth;
    UnitSearch *in_unit = self;
    uint32_t line = die_number(inlined, DW_AT_call_line);
    if (is_wanted(in_unit, die_number(inlined, DW_AT_call_file), line) && !is_split_off(inlined, line))
        die_ranges(&in_unit->arena, inlined, &in_unit->ranges);
}

static void add_host(void *self, Dwarf_Die *function, uint64_t entry)
{
    UnitSearch *in_unit = self;
    CodeRanges ranges = {0};
    die_ranges(&in_unit->arena, function, &ranges);
    EACH (range, ranges)
        if (spans_meet(&in_unit->found, in_unit->object, *range))
            PUSH(&in_unit->arena, in_unit->hosts, entry);
}

static void search_object(Search *search, const Object *object, Spans *spans)
{
    DwarfTree tree = dwarf_tree_open(object);
    SoughtWord name = {path_base(search->wanted), true};
    UnitFilter filter = unit_filter_for_files(&tree.arena, &tree, (SoughtWords){&name, 1, 1});
    CodeRanges ranges = {0};
    CodeAddresses hosts = {0};
    for (DwarfUnit unit = {0}; dwarf_tree_next_unit(&tree, &unit);) {
        UnitSearch in_unit = {.search = search, .object = object};
        search->has_debug_info |= !unit.lacks_content;
        if (!unit.lacks_content && unit_may_have_file(&filter, &unit) && find_files(search, &unit.root, &in_unit)) {
            add_rows(&in_unit);
            dwarf_tree_visit(&tree, &unit.content, &(CodeVisitor){&in_unit, NULL, add_copy});
            spans_add(&in_unit.arena, &in_unit.found, object, in_unit.ranges, (CodeAddresses){0});
            dwarf_tree_visit(&tree, &unit.content, &(CodeVisitor){&in_unit, add_host, NULL});
        }
        EACH (span, in_unit.found.spans)
            if (span->range.start >= tree.info->code.start)
                PUSH(&tree.arena, ranges, span->range);
        EACH (host, in_unit.hosts)
            PUSH(&tree.arena, hosts, *host);
        arena_release(&in_unit.arena);
    }
    search->has_code |= ranges.count > 0;
    /* With line tables only, debug information leaves out a function that has no copies in it. */
    Spans found = {0};
    spans_add(&tree.arena, &found, object, ranges, (CodeAddresses){0});
    EACH (symbol, object->functions)
        if (symbol->size && spans_meet(&found, object, (CodeRange){symbol->address, symbol->address + symbol->size}) &&
            !is_cold_half(symbol->name))
            PUSH(&tree.arena, hosts, symbol->address);
    spans_add(search->arena, spans, object, ranges, hosts);
    dwarf_tree_close(&tree);
}

bool line_spans_resolve(Arena *arena, const Program *program, const Object *only, const LineRange *lines, Spans *spans,
                        Error *error)
{
    Search search = {arena, lines, .wanted = path_normal(arena, lines->file)};
    EACH (object, program->objects)
        if (only ? *object == only : (*object)->is_executable || !object_is_system(*object))
            search_object(&search, *object, spans);
    const char *name = only ? only->path : program->name;
    Place place = lines->written.place;
    if (!search.has_debug_info)
        return FAIL_AT(error, place,
                       "%s has no debug information that profrun can read, so its lines are not known\n"
                       "  build it with -g. For a plug-in, or a program that this one starts, set 'object'.",
                       name);
    if (search.paths.count == 0)
        return FAIL_AT(error, place,
                       "no code of %s comes from a file named '%s'\n"
                       "  is that file built with -g? For a plug-in, or a program that this one starts, set 'object'.",
                       name, lines->file);
    if (search.paths.count > 1)
        return FAIL_AT(error, place, "'%s' fits several files: %s\n  give more of its path", lines->file,
                       join_some(arena, search.paths, 6));
    if (!search.has_code)
        return FAIL_AT(error, place,
                       "%s has no code from %s\n"
                       "  those lines have no code, or the compiler removed it; has the file changed since the build?",
                       name, lines->written.text);
    return true;
}
