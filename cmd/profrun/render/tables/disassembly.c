#include "render/tables/disassembly.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/process.h"
#include "symbols/processor.h"

/* Code further apart than this, such as a cold half, is disassembled by itself. */
enum { MAX_DISTANCE = 4096 };

typedef struct {
    uint64_t address;
    Count cost;
} InstructionCost;
typedef VECTOR(InstructionCost) InstructionCosts;

static int compare_instructions(const void *a, const void *b)
{
    return ORDER(((const InstructionCost *)a)->address, ((const InstructionCost *)b)->address);
}

static InstructionCosts instructions_of(Arena *arena, const View *view, uint32_t item)
{
    Table sums = TABLE(uint64_t, InstructionCost);
    EACH_ROW (const Line, line, view->costs.lines)
        if (view->summary.item_of[line->site.function] == item) {
            InstructionCost *sum = table_put(arena, &sums, &line->site.address);
            sum->cost = count_sum(sum->cost, view_count(view, line->self));
        }
    InstructionCosts instructions = {(InstructionCost *)(void *)sums.rows, sums.count, 0};
    SORT(instructions, compare_instructions);
    return instructions;
}

static bool add_stretch(Annotation *annotation, Grid *grid, const View *view, Name object, InstructionCosts stretch)
{
    Arena *arena = grid->arena;
    uint64_t last = stretch.items[stretch.count - 1].address;
    const char *output, *argv[] = {"objdump",
                                   "-d",
                                   "-C",
                                   "--no-show-raw-insn",
                                   format(arena, "--start-address=0x%" PRIx64, stretch.items[0].address),
                                   format(arena, "--stop-address=0x%" PRIx64, last + MAX_INSTRUCTION_LENGTH),
                                   "--",
                                   object,
                                   NULL};
    if (!is_file(object) || !process_output(arena, argv, (Strings){0}, NULL, &output))
        return false;
    Strings lines = split(arena, output, '\n');
    EACH (line, lines) {
        char *colon;
        InstructionCost wanted = {.address = strtoull(*line, &colon, 16)};
        if (colon == *line || !starts_with(colon, ":\t") || wanted.address > last)
            continue;
        const InstructionCost *found =
            bsearch(&wanted, stretch.items, stretch.count, sizeof wanted, compare_instructions);
        annotation_add(annotation, grid, view, object, format(arena, "0x%" PRIx64, wanted.address),
                       found ? &found->cost : NULL, NULL, replaced(arena, colon + 2, "\t", " "));
    }
    return true;
}

void annotate_instructions(Arena *arena, Annotation *annotation, const View *view, uint32_t item)
{
    const Item *function = &view->summary.items.items[item];
    Arena *lasting = annotation->rows.arena;
    InstructionCosts all = instructions_of(arena, view, item);
    Grid grid = {.arena = arena};
    for (size_t first = 0, end = 1; first < all.count; first = end++) {
        while (end < all.count && all.items[end].address - all.items[end - 1].address <= MAX_DISTANCE)
            end++;
        if (!add_stretch(annotation, &grid, view, function->object,
                         (InstructionCosts){all.items + first, end - first, 0}))
            strings_add_once(lasting, &annotation->warnings,
                             format(lasting,
                                    "%s cannot be disassembled: that needs the file, and objdump from binutils",
                                    function->object));
    }
    if (grid.cells.count == 0)
        return;
    grid.columns.items[2].title = "address";
    grid.columns.items[3].title = "instruction";
    page_heading(&annotation->page, format(arena, "%s, in %s", function->name, function->object));
    page_grid(&annotation->page, &grid);
    fputc('\n', annotation->page.out);
}
