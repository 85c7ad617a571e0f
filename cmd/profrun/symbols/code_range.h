/* Stretches of an ELF file's addresses, and finding the one around an address. */
#pragma once

#include "base/arena.h"

/* From `start` up to `end`, as linked. */
typedef struct {
    uint64_t start, end;
} CodeRange;
typedef VECTOR(CodeRange) CodeRanges;

/* Debug information still describes the code that the linker dropped, at address 0 or at one near the highest. */
static inline bool is_live_code(CodeRange all_code, CodeRange range)
{
    return range.start >= all_code.start && range.start < range.end && range.end <= all_code.end;
}

/* Both are for items that begin with a CodeRange and then a size_t. Of those that start together, the one with the
 * lowest number is found: several units may describe the one copy of a template, and the linker kept the first. */
int compare_numbered_ranges(const void *a, const void *b);
void *find_range_around(void *items, size_t count, size_t size, uint64_t address);
#define RANGE_AROUND(vector, address) \
    ((__typeof__((vector).items))find_range_around((vector).items, (vector).count, sizeof *(vector).items, (address)))
