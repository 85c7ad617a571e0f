#include "symbols/code_range.h"

#include "base/table.h"

typedef struct {
    CodeRange range;
    size_t number;
} NumberedRange;

int compare_numbered_ranges(const void *a, const void *b)
{
    const NumberedRange *first = a, *second = b;
    return first->range.start != second->range.start ? ORDER(first->range.start, second->range.start)
                                                     : ORDER(second->number, first->number);
}

void *find_range_around(void *items, size_t count, size_t size, uint64_t address)
{
    size_t below = count_up_to(items, count, size, address);
    CodeRange *range = below ? (void *)((char *)items + (below - 1) * size) : NULL;
    return range && address < range->end ? range : NULL;
}
