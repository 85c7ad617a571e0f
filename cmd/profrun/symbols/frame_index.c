#include "symbols/frame_index.h"

#include <dwarf.h>

#include "symbols/demangle.h"
#include "symbols/dwarf_tree.h"

/* A real function or an inlined copy. */
typedef struct {
    Dwarf_Die die;
    uint32_t caller; /* its node, or NO_ROW */
    const SourceFrame *frame;
} Node;

/* One range of a unit or a function. */
typedef struct {
    CodeRange range;
    size_t owner;    /* the unit's number, or the function's node */
    uint32_t *nodes; /* of a function that has been read: the innermost, for each byte */
} Extent;
typedef VECTOR(Extent) Extents;

typedef struct {
    Dwarf_Die content;
    bool is_read;
    Extents functions;
} Unit;

typedef struct {
    const void *die;
    Name name, file;
    uint64_t line;
} Declaration;

struct FrameIndex {
    DwarfTree tree;
    Extents unit_extents;
    VECTOR(Unit) units;
    VECTOR(Node) nodes;
    Table declarations;
    const Extent *last; /* the next address is mostly in the same function */
};

static int compare_extents(const void *a_pointer, const void *b_pointer)
{
    const Extent *a = a_pointer, *b = b_pointer;
    /* Several units may describe the one copy of a template that the linker kept. It kept the first. */
    return a->range.start != b->range.start ? ORDER(a->range.start, b->range.start) : ORDER(b->owner, a->owner);
}

static Extent *extent_around(Extents extents, uint64_t address)
{
    size_t below = count_up_to(extents.items, extents.count, sizeof(Extent), address);
    return below && address < extents.items[below - 1].range.end ? &extents.items[below - 1] : NULL;
}

static void add_extents(FrameIndex *index, Extents *extents, Dwarf_Die *die, size_t owner)
{
    SCRATCH(scratch);
    CodeRanges ranges = {0};
    die_ranges(&scratch, die, &ranges);
    EACH (range, ranges)
        if (range->start >= index->tree.code.start && range->end <= index->tree.code.end)
            PUSH(&index->tree.arena, *extents, (Extent){*range, owner, NULL});
}

FrameIndex *frame_index_open(Arena *arena, const Object *object)
{
    FrameIndex *index = NEW(arena, FrameIndex, 1);
    *index = (FrameIndex){.tree = dwarf_tree_open(object), .declarations = TABLE(void *, Declaration)};
    for (DwarfUnit unit = {0}; dwarf_tree_next_unit(&index->tree, &unit);) {
        add_extents(index, &index->unit_extents, &unit.root, index->units.count);
        PUSH(&index->tree.arena, index->units, (Unit){.content = unit.content});
    }
    SORT(index->unit_extents, compare_extents);
    return index;
}

void frame_index_close(FrameIndex *index)
{
    dwarf_tree_close(&index->tree);
}

typedef struct {
    FrameIndex *index;
    Extents *functions;
} UnitReading;

static void add_function(void *self, Dwarf_Die *function, uint64_t entry)
{
    (void)entry;
    const UnitReading *reading = self;
    FrameIndex *index = reading->index;
    add_extents(index, reading->functions, function, index->nodes.count);
    PUSH(&index->tree.arena, index->nodes, (Node){*function, NO_ROW, NULL});
}

typedef struct {
    Arena arena;
    FrameIndex *index;
    Extent *extent;
    VECTOR(uint32_t) open; /* the function's node, and those of the copies around the present one */
    CodeRanges ranges;
} FunctionReading;

static void paint(const Extent *extent, CodeRange range, uint32_t node)
{
    for (uint64_t address = MAX(range.start, extent->range.start); address < MIN(range.end, extent->range.end);
         address++)
        extent->nodes[address - extent->range.start] = node;
}

/* A copy comes after those around it, and paints over them. */
static void add_copy(void *self, Dwarf_Die *copy, Dwarf_Die *function, uint64_t entry, int depth)
{
    (void)function, (void)entry;
    FunctionReading *reading = self;
    FrameIndex *index = reading->index;
    uint32_t node = (uint32_t)index->nodes.count;
    PUSH(&index->tree.arena, index->nodes, (Node){*copy, *AT(reading->open, depth - 1), NULL});
    reading->open.count = (size_t)depth;
    PUSH(&reading->arena, reading->open, node);
    reading->ranges.count = 0;
    die_ranges(&reading->arena, copy, &reading->ranges);
    EACH (range, reading->ranges)
        paint(reading->extent, *range, node);
}

static void read_function(FrameIndex *index, Extent *extent)
{
    FunctionReading reading = {.index = index, .extent = extent};
    Dwarf_Die function = AT(index->nodes, extent->owner)->die;
    extent->nodes = NEW(&index->tree.arena, uint32_t, extent->range.end - extent->range.start);
    paint(extent, extent->range, (uint32_t)extent->owner);
    PUSH(&reading.arena, reading.open, (uint32_t)extent->owner);
    dwarf_tree_visit(&index->tree, &function, &(CodeVisitor){&reading, NULL, add_copy});
    arena_release(&reading.arena);
}

static const Extent *function_around(FrameIndex *index, uint64_t address)
{
    const Extent *of_unit = extent_around(index->unit_extents, address);
    if (!of_unit)
        return NULL;
    Unit *unit = AT(index->units, of_unit->owner);
    if (!unit->is_read) {
        dwarf_tree_visit(&index->tree, &unit->content,
                         &(CodeVisitor){&(UnitReading){index, &unit->functions}, add_function, NULL});
        SORT(unit->functions, compare_extents);
        unit->is_read = true;
    }
    Extent *function = extent_around(unit->functions, address);
    if (function && !function->nodes)
        read_function(index, function);
    return function;
}

static Name file_of(Dwarf_Die *die, unsigned attribute)
{
    SCRATCH(arena);
    const char *path = die_file(&arena, die, attribute);
    return intern(path ? path : "???");
}

static Declaration declaration_of(FrameIndex *index, Dwarf_Die die)
{
    SCRATCH(arena);
    die_follow(&die, DW_AT_abstract_origin);
    Declaration *known = table_put(&index->tree.arena, &index->declarations, &die.addr);
    if (!known->name) {
        const char *name = die_linkage_name(&die);
        name = name ? demangled_name(intern(name)) : dwarf_tree_scoped_name(&index->tree, &arena, die);
        *known = (Declaration){die.addr, intern(name ? stable_name(&arena, name) : "???"),
                               file_of(&die, DW_AT_decl_file), die_number(&die, DW_AT_decl_line)};
    }
    return *known;
}

static const SourceFrame *frame_of(FrameIndex *index, uint32_t number)
{
    Node *node = AT(index->nodes, number);
    if (node->frame)
        return node->frame;
    Declaration declared = declaration_of(index, node->die);
    SourceFrame frame = {declared.name, declared.file, .line = (uint32_t)declared.line};
    if (node->caller != NO_ROW) {
        frame.caller = frame_of(index, node->caller);
        frame.call_file = file_of(&node->die, DW_AT_call_file);
        frame.call_line = die_number(&node->die, DW_AT_call_line);
    }
    /* gcc describes the body of f.part.0 as a copy of f, at the line where f is declared. */
    const SourceFrame *caller = frame.caller;
    bool is_split_off = caller && caller->name == frame.name && caller->file == frame.file &&
                        caller->line == frame.line && (frame.call_line == frame.line || frame.call_line == 0);
    return node->frame = is_split_off ? caller : source_frame_intern(frame);
}

const SourceFrame *frame_index_find(FrameIndex *index, uint64_t address)
{
    if (!index->last || address < index->last->range.start || address >= index->last->range.end)
        index->last = function_around(index, address);
    return index->last ? frame_of(index, index->last->nodes[address - index->last->range.start]) : NULL;
}
