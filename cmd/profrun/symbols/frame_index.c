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

/* One range of a function. */
typedef struct {
    CodeRange range;
    size_t owner;    /* the function's node */
    uint32_t *nodes; /* the innermost node for each byte; NULL until the function is read */
} Extent;
typedef VECTOR(Extent) Extents;

typedef struct {
    Dwarf_CU *handle;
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
    VECTOR(Node) nodes;
    Table units, declarations;
    const Extent *last; /* the next address is mostly in the same function */
};

FrameIndex *frame_index_open(Arena *arena, const Object *object)
{
    FrameIndex *index = NEW(arena, FrameIndex, 1);
    *index = (FrameIndex){
        .tree = dwarf_tree_open(object), .units = TABLE(Dwarf_CU *, Unit), .declarations = TABLE(void *, Declaration)};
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
    SCRATCH(scratch);
    CodeRanges ranges = {0};
    debug_info_live_ranges(&scratch, index->tree.info, function, &ranges);
    EACH (range, ranges)
        PUSH(&index->tree.arena, *reading->functions, (Extent){*range, index->nodes.count, NULL});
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

/* A copy is visited after the copies that contain it, so it overwrites their nodes in its own ranges. */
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
    Dwarf_Die *root = debug_info_unit(index->tree.info, address);
    if (!root || index->tree.info->supplement.missing)
        return NULL;
    Unit *unit = table_put(&index->tree.arena, &index->units, &root->cu);
    if (!unit->is_read) {
        Dwarf_Die content = dwarf_unit_of(root->cu).content;
        dwarf_tree_visit(&index->tree, &content,
                         &(CodeVisitor){&(UnitReading){index, &unit->functions}, add_function, NULL});
        SORT(unit->functions, compare_numbered_ranges);
        unit->is_read = true;
    }
    Extent *function = RANGE_AROUND(unit->functions, address);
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
