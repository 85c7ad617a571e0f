#include "profgrind/code.h"

/* An object, loaded at one address. */
typedef struct {
    struct LoadedKey {
        const Object *object;
        Addr bias;
    } key;
    Function **functions; /* for each range */
    Function stubs;
} LoadedObject;

typedef struct {
    Addr start, end;
    LoadedObject *loaded;
} Mapping;

typedef struct {
    Addr address;
    Function *function;
} Lookup;

enum { REMEMBERED_LOOKUPS = 1 << 12 };

Function generated_code, no_function;
Site no_site;
Addr freeres_entry;
static LIST(Mapping) mappings;
static Lookup lookups[REMEMBERED_LOOKUPS];
static Table loaded_objects = {"loaded files", sizeof(struct LoadedKey), sizeof(LoadedObject), NULL, 0, 0};
static Table blocks = {"blocks of code", sizeof(struct BlockKey), sizeof(Block), NULL, 0, 0};
static Table sites = {"calls and jumps", sizeof(struct SiteKey), sizeof(Site), NULL, 0, 0};

static LoadedObject *loaded_object_of(const Object *object, Addr bias)
{
    bool is_new;
    LoadedObject *loaded = table_put(&loaded_objects, &(struct LoadedKey){object, bias}, &is_new);
    if (is_new) {
        loaded->functions = allocate(object->code->range_count * sizeof *loaded->functions);
        if (object->code->freeres)
            freeres_entry = bias + object->code->freeres;
        loaded->stubs = (Function){.object = object, .bias = bias, .is_stub = true};
    }
    return loaded;
}

static const Mapping *add_mapping(Addr address)
{
    const NSegment *found = VG_(am_find_nsegment)(address);
    const char *path = found && found->kind == SkFileC && found->hasX ? VG_(am_get_filename)(found) : NULL;
    if (!path)
        return NULL;
    /* Reading the plan allocates, which moves valgrind's table of segments. */
    NSegment mapped = *found;
    const Object *object = plan_object(path);
    ULong offset = address - mapped.start + mapped.offset;
    for (const PlanSegment *segment = object->segments; segment < object->segments + object->code->segment_count;
         segment++) {
        if (offset - segment->offset >= segment->size)
            continue;
        Addr start = address - (offset - segment->offset);
        Mapping mapping = {VG_MAX(start, mapped.start), VG_MIN(start + segment->size, mapped.end + 1),
                           loaded_object_of(object, start - segment->address)};
        APPEND(mappings, mapping);
        return &mappings.items[mappings.count - 1];
    }
    return NULL;
}

static const Mapping *mapping_at(Addr address)
{
    static UInt last;
    for (UInt i = 0; i < mappings.count; i++, last++) {
        const Mapping *mapping = &mappings.items[last %= mappings.count];
        if (address >= mapping->start && address < mapping->end)
            return mapping;
    }
    return add_mapping(address);
}

/* Returns the index of the last item at or before `address`. The items are sorted, and each begins with its address. */
static UInt index_at(const void *items, UInt count, SizeT item_size, Addr address)
{
    UInt low = 0, high = count;
    while (high - low > 1) {
        UInt middle = low + (high - low) / 2;
        if (*(const ULong *)((const char *)items + middle * item_size) <= address)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static Function *function_of(LoadedObject *loaded, UInt first)
{
    const Object *object = loaded->key.object;
    if (first == STUB_RANGE)
        return &loaded->stubs;
    if (!loaded->functions[first]) {
        const PlanRange *range = &object->ranges[first];
        loaded->functions[first] = allocate(sizeof(Function));
        *loaded->functions[first] = (Function){.object = object,
                                               .bias = loaded->key.bias,
                                               .entry = loaded->key.bias + range->address,
                                               .entry_roles = plan_roles(range->roles),
                                               .roles = plan_roles(object->code->roles)};
    }
    return loaded->functions[first];
}

CodeRange code_locate(Addr address)
{
    const Mapping *mapping = mapping_at(address);
    if (!mapping)
        return (CodeRange){.function = &generated_code};
    const Object *object = mapping->loaded->key.object;
    Addr bias = mapping->loaded->key.bias;
    UInt count = object->code->range_count, index = index_at(object->ranges, count, sizeof(PlanRange), address - bias);
    const PlanRange *range = &object->ranges[index];
    return (CodeRange){.function = function_of(mapping->loaded, range->first),
                       .start = VG_MAX(bias + range->address, mapping->start),
                       .end = index + 1 < count ? VG_MIN(bias + range[1].address, mapping->end) : mapping->end};
}

Function *code_function_at(Addr address)
{
    Lookup *lookup = &lookups[(address ^ address >> 12) % REMEMBERED_LOOKUPS];
    if (lookup->address == address && lookup->function)
        return lookup->function;
    Function *function = code_locate(address).function;
    /* A file may be mapped there later, and code_forget would not know. */
    if (function != &generated_code)
        *lookup = (Lookup){address, function};
    return function;
}

const RoleSet *code_fragment_at(const Function *function, Addr address)
{
    const Object *object = function->object;
    if (!object || object->code->fragment_count == 0)
        return NULL;
    UInt index =
        index_at(object->fragments, object->code->fragment_count, sizeof(PlanFragment), address - function->bias);
    return plan_roles(object->fragments[index].roles);
}

bool code_is_executable(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return segment && segment->hasX && (segment->kind & (SkFileC | SkAnonC | SkShmC));
}

/* Discards the translations of each affected mapping in full, since those that remain may have assumed which functions
 * were in the unmapped range. */
bool code_forget(Addr start, SizeT length)
{
    UInt kept = 0, count = mappings.count;
    for (UInt i = 0; i < count; i++) {
        Mapping mapping = mappings.items[i];
        if (mapping.end <= start || mapping.start >= start + length)
            mappings.items[kept++] = mapping;
        else
            VG_(discard_translations)(mapping.start, mapping.end - mapping.start, "profgrind");
    }
    mappings.count = kept;
    if (kept < count)
        VG_(memset)(lookups, 0, sizeof lookups);
    return kept < count;
}

static UInt add_slot(Function *function, const Block *block)
{
    if (function->slots.count == 0)
        APPEND(function->slots, NULL);
    APPEND(function->slots, block);
    return function->slots.count - 1;
}

static void divide_into_places(Block *block, const UChar *lengths)
{
    Function *function = block->key.function;
    Place places[block->key.instructions], *last = NULL;
    Addr address = block->key.start;
    for (UInt i = 0; i < block->key.instructions; address += lengths[i++]) {
        const RoleSet *fragment = code_fragment_at(function, address);
        if (!last || fragment != last->fragment) {
            last = &places[block->place_count++];
            *last = (Place){.function = function, .address = address, .lengths = lengths + i, .fragment = fragment};
        }
        last->count++;
    }
    SizeT size = block->place_count * sizeof *places;
    block->places = VG_(memcpy)(allocate(size), places, size);
}

const Block *code_block(Function *function, Addr start, const UChar *lengths, UInt count)
{
    struct BlockKey key = {function, start, start, count};
    for (UInt i = 0; i < count; i++)
        key.end += lengths[i];
    bool is_new;
    Block *block = table_put(&blocks, &key, &is_new);
    if (is_new) {
        block->slot = add_slot(function, block);
        divide_into_places(block, VG_(memcpy)(allocate(count), lengths, count));
    }
    return block;
}

static Site *site_of(struct SiteKey key, bool keeps_edge)
{
    static const UChar any_length = 1;
    bool is_new;
    Site *site = table_put(&sites, &key, &is_new);
    if (is_new) {
        site->falls_out = key.back && code_locate(key.back).function != key.function;
        site->place = (Place){.function = key.function,
                              .address = key.address,
                              .count = 1,
                              .lengths = &any_length,
                              .fragment = code_fragment_at(key.function, key.address)};
    }
    if (keeps_edge && !site->slot)
        site->slot = add_slot(key.function, NULL);
    return site;
}

Site *code_site(Function *function, Addr address, Addr back, bool keeps_edge)
{
    return site_of((struct SiteKey){.function = function, .address = address, .back = back}, keeps_edge);
}

Site *code_direct_site(Function *function, Addr address, Addr back, Addr target)
{
    return site_of((struct SiteKey){function, address, back, target}, true);
}
