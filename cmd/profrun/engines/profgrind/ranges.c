#include "engines/profgrind/ranges.h"

#include "base/table.h"
#include "symbols/function_index.h"

/* Up to this many bytes between two functions are alignment padding, and count as the first function's, which may fall
 * through them. */
enum { MAX_PADDING = 31 };

/* If several starts have the same address, the kind that is listed last wins. */
typedef struct {
    uint64_t address;
    enum { UNKNOWN_CODE, COLD_HALF, FUNCTION, STUBS } kind;
    uint64_t other; /* a cold half's entry; or the end of the stubs */
} Start;
typedef VECTOR(Start) Starts;

static int compare_starts(const void *a_pointer, const void *b_pointer)
{
    const Start *a = a_pointer, *b = b_pointer;
    return a->address != b->address ? ORDER(a->address, b->address) : ORDER(b->kind, a->kind);
}

static void add_stubs(Arena *arena, const Object *object, Starts *starts)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got", ".plt.bnd", ".iplt"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        uint64_t start;
        const Elf_Data *stubs = object_section(object, sections[i], &start);
        if (!stubs || stubs->d_size == 0)
            continue;
        PUSH(arena, *starts, (Start){start, STUBS, start + stubs->d_size});
        PUSH(arena, *starts, (Start){.address = start + stubs->d_size, .kind = UNKNOWN_CODE});
    }
}

static void add_functions(Arena *arena, const Object *object, Starts *starts)
{
    FunctionIndex index = function_index_of(arena, object);
    EACH (function, index) {
        uint64_t end = function->address + function->size;
        bool is_last = function + 1 == index.items + index.count;
        PUSH(arena, *starts,
             (Start){function->address, function->hot_half ? COLD_HALF : FUNCTION,
                     function->hot_half ? function->hot_half->address : 0});
        if (function->size && (is_last || function[1].address > end + MAX_PADDING))
            PUSH(arena, *starts, (Start){.address = end, .kind = UNKNOWN_CODE});
    }
}

PlanRanges ranges_of(Arena *arena, const Object *object, CodeAddresses entries)
{
    SCRATCH(scratch);
    Starts starts = {0};
    PUSH(&scratch, starts, (Start){.kind = UNKNOWN_CODE});
    add_stubs(&scratch, object, &starts);
    add_functions(&scratch, object, &starts);
    EACH (entry, entries)
        PUSH(&scratch, starts, (Start){.address = *entry, .kind = FUNCTION});
    SORT(starts, compare_starts);
    size_t kept = 0;
    uint64_t free_from = 0;
    EACH (start, starts)
        if (start->address >= free_from) {
            free_from = start->kind == STUBS ? start->other : start->address + 1;
            starts.items[kept++] = *start;
        }
    starts.count = kept;

    PlanRanges ranges = {0};
    EACH (start, starts) {
        size_t first = start->kind == COLD_HALF
                           ? count_up_to(starts.items, starts.count, sizeof *start, start->other) - 1
                           : ranges.count;
        PUSH(arena, ranges, (PlanRange){start->address, start->kind == STUBS ? STUB_RANGE : (uint32_t)first, 0});
    }
    return ranges;
}

PlanSegments segments_of(Arena *arena, const Object *object)
{
    PlanSegments segments = {0};
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
            PUSH(arena, segments, (PlanSegment){segment.p_offset, segment.p_filesz, segment.p_vaddr});
    return segments;
}
