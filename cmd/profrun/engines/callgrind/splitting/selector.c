#include "engines/callgrind/splitting/selector.h"

#include "base/text.h"

typedef struct {
    Name symbol, object;
} RoleKey;

/* Besides its row for each object, a symbol has one with no object, which sums them up. */
typedef struct {
    RoleKey key;
    uint32_t roles, everywhere;
} RoleRow;

Splitter splitter_empty(void)
{
    return (Splitter){.named = TABLE(Name, Name), .chained = TABLE(Name, Name)};
}

void selector_add(Arena *arena, Splitter *splitter, Selector *selector, const char *symbol, const char *object,
                  unsigned role)
{
    if (selector->roles.row_size == 0)
        selector->roles = TABLE(RoleKey, RoleRow);
    Name name = intern(symbol);
    table_add(arena, &splitter->named, &name);
    selector->used_roles |= role;
    RoleRow *summary = table_put(arena, &selector->roles, &(RoleKey){name, NULL});
    summary->roles |= role;
    if (object)
        ((RoleRow *)table_put(arena, &selector->roles, &(RoleKey){name, intern(object)}))->roles |= role;
    else
        summary->everywhere |= role;
}

unsigned selector_roles(const Selector *selector, Name symbol, Name object)
{
    const RoleRow *summary = table_get(&selector->roles, &(RoleKey){symbol, NULL});
    if (!summary)
        return 0;
    /* callgrind knows no object for code outside the .text section. */
    if (!object || equal(object, "???"))
        return summary->roles;
    const RoleRow *row = table_get(&selector->roles, &(RoleKey){symbol, object});
    return summary->everywhere | (row ? row->roles : 0);
}

Table selector_symbols(Arena *arena, const Selector *selector)
{
    Table symbols = TABLE(Name, Name);
    EACH_ROW (const RoleRow, row, selector->roles)
        table_add(arena, &symbols, &row->key.symbol);
    return symbols;
}

void selector_add_spans(Arena *arena, Splitter *splitter, Selector *selector, const Spans *members,
                        const Spans *excluded)
{
    selector->member_set = fragments_add_set(arena, &splitter->fragments, members);
    selector->excluded_set = fragments_add_set(arena, &splitter->fragments, excluded);
    selector->used_roles |= (selector->member_set ? ROLE_MEMBER : 0) | (selector->excluded_set ? ROLE_EXCLUDE : 0);
}

unsigned selector_fragment_roles(const Selector *selector, Name label)
{
    return (label_has_set(label, selector->member_set) ? ROLE_MEMBER : 0) |
           (label_has_set(label, selector->excluded_set) ? ROLE_EXCLUDE : 0);
}
