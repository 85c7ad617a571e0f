#include "symbols/function_index.h"

#include <dwarf.h>

#include "base/intern.h"
#include "base/table.h"
#include "symbols/demangle.h"

/* .eh_frame_hdr, as every linker writes it. */
typedef struct {
    uint8_t version, pointer_encoding, count_encoding, table_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, description;
    } table[];
} UnwindingHeader;

static void add_unwound(Arena *arena, const Object *object, FunctionIndex *index)
{
    uint64_t base;
    const Elf_Data *data = object_section(object, ".eh_frame_hdr", &base);
    const UnwindingHeader *header = data && data->d_size >= sizeof *header ? data->d_buf : NULL;
    if (!header || (uintptr_t)header % _Alignof(UnwindingHeader) || header->count_encoding != DW_EH_PE_udata4 ||
        header->table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return;
    for (size_t i = 0; i < MIN(header->count, (data->d_size - sizeof *header) / sizeof *header->table); i++)
        PUSH(arena, *index, (RealFunction){base + (uint64_t)header->table[i].function, .object = object});
}

/* At one address, malloc comes before __libc_malloc, and a function with no symbol comes last. */
static int compare_functions(const void *a_pointer, const void *b_pointer)
{
    const RealFunction *a = a_pointer, *b = b_pointer;
    if (a->address != b->address || !a->symbol || !b->symbol)
        return a->address != b->address ? ORDER(a->address, b->address) : ORDER(!a->symbol, !b->symbol);
    int order = ORDER(strspn(a->symbol, "_"), strspn(b->symbol, "_"));
    order = order ? order : ORDER(strcspn(a->symbol, "@"), strcspn(b->symbol, "@"));
    return order ? order : strcmp(a->symbol, b->symbol);
}

static RealFunction *function_around(FunctionIndex index, uint64_t address)
{
    size_t below = count_up_to(index.items, index.count, sizeof(RealFunction), address);
    RealFunction *function = below ? &index.items[below - 1] : NULL;
    return function && address - function->address < function->size ? function : NULL;
}

/* Pairs each f.cold with its f. Several static functions may be named f. A symbol table keeps each source file's
 * symbols together, so the nearest f in the table is the right one. */
static void pair_halves(const Object *object, FunctionIndex index)
{
    typedef struct {
        uint64_t hash;
        const Symbol *cold, *hot;
    } Pair;
    SCRATCH(arena);
    Table pairs = TABLE(uint64_t, Pair);
    for (int pass = 0; pass < 2 && (pass == 0 || pairs.count); pass++)
        EACH (symbol, object->functions) {
            const char *suffix = strstr(symbol->name, ".cold");
            bool is_cold = suffix && is_cold_half(symbol->name);
            uint64_t hash = hash_bytes(symbol->name, is_cold ? (size_t)(suffix - symbol->name) : strlen(symbol->name));
            Pair *pair = is_cold ? table_put(&arena, &pairs, &hash) : table_get(&pairs, &hash);
            if (!pair || pass == 0)
                continue;
            *(is_cold ? &pair->cold : &pair->hot) = symbol;
            RealFunction *hot = pair->hot ? function_around(index, pair->hot->address) : NULL,
                         *cold = pair->cold ? function_around(index, pair->cold->address) : NULL;
            if (hot && cold && hot != cold) {
                hot->cold_half = cold;
                cold->hot_half = hot;
                pair->hot = pair->cold = NULL;
            }
        }
}

FunctionIndex function_index_of(Arena *arena, const Object *object)
{
    FunctionIndex index = {0};
    EACH (symbol, object->functions)
        PUSH(arena, index, (RealFunction){symbol->address, symbol->size, object, .symbol = symbol->name});
    add_unwound(arena, object, &index);
    SORT(index, compare_functions);
    size_t kept = 0;
    EACH (function, index) {
        RealFunction *last = kept ? &index.items[kept - 1] : NULL;
        if (last && function->address - last->address < MAX(last->size, 1))
            continue;
        if (last && !last->size)
            last->size = function->address - last->address;
        index.items[kept++] = *function;
    }
    index.count = kept;
    uint64_t start = 0;
    const Elf_Data *text = object_section(object, ".text", &start);
    RealFunction *last = kept ? &index.items[kept - 1] : NULL;
    if (last && !last->size && text && last->address - start < text->d_size)
        last->size = start + text->d_size - last->address;
    pair_halves(object, index);
    return index;
}

const RealFunction *function_index_find(FunctionIndex index, uint64_t address)
{
    const RealFunction *function = function_around(index, address);
    return function && function->hot_half ? function->hot_half : function;
}
