#include "symbols/other_names.h"

#include "base/table.h"

typedef struct {
    uint64_t address;
    Strings symbols;
} Names;

/* C++ has two symbols for most constructors and destructors. They differ in one digit, and demangle to the same
 * name. */
static bool are_variants(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    return same > 0 && starts_with(a, "_Z") && strchr("CD", a[same - 1]) && is_digit(a[same]) && is_digit(b[same]) &&
           equal(a + same + 1, b + same + 1);
}

static void add_name(Arena *arena, Table *all, uint64_t address, const char *symbol)
{
    Names *names = table_put(arena, all, &address);
    if (names->symbols.count == 0 || !are_variants(names->symbols.items[0], symbol))
        PUSH(arena, names->symbols, symbol);
}

Entries functions_of_many_names(Arena *arena, const Object *object)
{
    Table all = TABLE(uint64_t, Names);
    EACH (symbol, object->functions) {
        if (!symbol->is_ifunc)
            add_name(arena, &all, symbol->address, symbol->name);
        CodeAddresses implementations =
            symbol->is_ifunc ? ifunc_implementations(arena, object, symbol) : (CodeAddresses){0};
        EACH (address, implementations)
            add_name(arena, &all, *address, symbol->name);
    }
    Entries entries = {0};
    EACH_ROW (const Names, names, all)
        if (names->symbols.count > 1)
            PUSH(arena, entries, (Entry){.object = object, .address = names->address, .symbols = names->symbols});
    return entries;
}
