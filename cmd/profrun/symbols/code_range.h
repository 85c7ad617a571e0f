/* Ranges of an ELF file's addresses, and finding the range that holds an address. */
#pragma once

#include "base/arena.h"

/* From `start` up to, but not including, `end`. Addresses are as linked. */
typedef struct {
    uint64_t start, end;
} CodeRange;
typedef VECTOR(CodeRange) CodeRanges;

/* Debug information still describes the code that the linker dropped, at address 0 or at one near the highest. */
static inline bool is_live_code(CodeRange all_code, CodeRange range)
{
    return range.start >= all_code.start && range.start < range.end && range.end <= all_code.end;
}

/* These two sort and search items that begin with a CodeRange and then a size_t number. Among ranges with the same
 * start, the search finds the lowest number: several units may describe the same instance of a template, and the linker
 * kept the code of the first. */
int compare_numbered_ranges(const void *a, const void *b);
void *find_range_around(void *items, size_t count, size_t size, uint64_t address);
#define RANGE_AROUND(vector, address) \
    ((__typeof__((vector).items))find_range_around((vector).items, (vector).count, sizeof *(vector).items, (address)))
