#include "engines/callgrind/splitting/fragments.h"

/* Where a span begins or ends. */
typedef struct {
    uint64_t address;
    bool is_labelled; /* labels are made on demand, since few are needed */
    Name label;       /* of the code up to the next border */
} Border;

typedef struct {
    Name path;
    const Object *object;
    VECTOR(Border) borders;
    bool is_sorted;
} ObjectBorders;

static int compare_borders(const void *a, const void *b)
{
    return ORDER(((const Border *)a)->address, ((const Border *)b)->address);
}

size_t fragments_add_set(Arena *arena, Fragments *fragments, const Spans *spans)
{
    if (spans->spans.count == 0)
        return 0;
    if (fragments->sets.count == 0)
        fragments->borders = TABLE(Name, ObjectBorders);
    EACH (span, spans->spans) {
        ObjectBorders *row = table_put(arena, &fragments->borders, &(Name){intern(span->object->path)});
        row->object = span->object;
        row->is_sorted = false;
        PUSH(arena, row->borders, (Border){.address = span->range.start});
        PUSH(arena, row->borders, (Border){.address = span->range.end});
    }
    PUSH(arena, fragments->sets, spans);
    return fragments->sets.count;
}

static Name label_at(const Fragments *fragments, const Object *object, uint64_t address)
{
    SCRATCH(arena);
    Text label = {.arena = &arena};
    EACH (set, fragments->sets)
        text_add_char(&label, spans_hold(*set, object, address) ? '1' : '0');
    return strchr(text_string(&label), '1') ? intern(text_string(&label)) : NULL;
}

Name fragments_label(Fragments *fragments, Name object, uint64_t address)
{
    ObjectBorders *row = fragments->sets.count ? table_get(&fragments->borders, &object) : NULL;
    if (!row)
        return NULL;
    if (!row->is_sorted)
        SORT(row->borders, compare_borders);
    row->is_sorted = true;
    size_t below = count_up_to(row->borders.items, row->borders.count, sizeof(Border), address);
    Border *border = below ? AT(row->borders, below - 1) : NULL;
    if (border && !border->is_labelled)
        *border = (Border){border->address, true, label_at(fragments, row->object, address)};
    return border ? border->label : NULL;
}
