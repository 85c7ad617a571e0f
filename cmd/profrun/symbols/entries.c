#include "symbols/entries.h"

#include <inttypes.h>

#include "base/table.h"
#include "symbols/async.h"
#include "symbols/code.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/unmatched.h"

typedef struct {
    const Object *object;
    const Symbol *symbol;
    Match match;
    bool is_async_body;
} Found;
typedef VECTOR(Found) Finds;

/* Entries, indexed by location: row N is entry N. */
typedef struct {
    Arena *arena;
    Entries *entries;
    Table index;
    size_t first_new;
} Builder;

const char *address_name(Arena *arena, uint64_t address)
{
    return format(arena, "0x%016" PRIx64, address);
}

static Builder builder_for(Arena *arena, Entries *entries)
{
    Builder builder = {arena, entries, TABLE(Location, Location), entries->count};
    EACH (entry, *entries)
        table_add(arena, &builder.index, &(Location){entry->object, entry->address});
    return builder;
}

static void add_entry(Builder *builder, Entry entry)
{
    if (table_add(builder->arena, &builder->index, &(Location){entry.object, entry.address}) == builder->entries->count)
        PUSH(builder->arena, *builder->entries, entry);
}

static void add_symbol(Builder *builder, const Object *object, const Symbol *symbol, const char *ifunc)
{
    add_entry(builder, (Entry){.object = object,
                               .address = symbol->address,
                               .size = symbol->size,
                               .name = demangle(builder->arena, symbol->name),
                               .ifunc = ifunc});
}

/* callgrind keeps one name for an address, and which one varies, so an entry carries them all. */
static void add_aliases(Builder *builder)
{
    Arena *arena = builder->arena;
    const Object *done = NULL;
    for (size_t i = builder->first_new; i < builder->entries->count; i++) {
        Entry *entry = &builder->entries->items[i];
        if (entry->size == 0) /* valgrind ignores a symbol that has no size */
            strings_add_once(arena, &entry->symbols, address_name(arena, entry->address));
        if (entry->object == done)
            continue;
        done = entry->object;
        EACH (symbol, done->functions) {
            uint32_t row = table_find(&builder->index, &(Location){done, symbol->address});
            if (row != NO_ROW && row >= builder->first_new)
                strings_add_once(arena, &builder->entries->items[row].symbols, symbol->name);
        }
    }
}

CodeAddresses ifunc_implementations(Arena *arena, const Object *object, const Symbol *resolver)
{
    CodeAddresses found = {0};
    for (CodeCursor cursor = code_cursor_at(object, resolver->address, resolver->size); code_cursor_next(&cursor);) {
        uint64_t address = cursor.instruction.kind == INSTRUCTION_TAKES_ADDRESS ? cursor.instruction.operand : 0;
        const Symbol *symbol = address ? object_function_at(object, address) : NULL;
        if (symbol && symbol->address == address)
            PUSH(arena, found, address);
    }
    return found;
}

static bool add_implementations(Builder *builder, const Object *object, const Symbol *resolver)
{
    CodeAddresses addresses = ifunc_implementations(builder->arena, object, resolver);
    EACH (address, addresses)
        add_symbol(builder, object, object_function_at(object, *address), resolver->name);
    return addresses.count > 0;
}

static Match find_symbols(Arena *arena, const Object *object, const Pattern *pattern, Finds *finds)
{
    Match best = MATCH_NONE;
    uint64_t trigrams = trigrams_of(pattern->needle);
    EACH (symbol, object->functions) {
        if (trigrams & ~symbol->trigrams)
            continue;
        Match match = pattern_match_symbol(pattern, symbol->name),
              of_owner = match ? MATCH_NONE : match_owner_of_closure(pattern, symbol->name);
        if (of_owner && is_async_body(object, symbol))
            match = of_owner;
        if (match && (!is_auxiliary_code(symbol->name) ||
                      (equal(symbol->name, pattern->text) && !strstr(symbol->name, ".cold")))) {
            PUSH(arena, *finds, (Found){object, symbol, match, of_owner != MATCH_NONE});
            best = MAX(best, match);
        }
    }
    return best;
}

static Match find_in_each(Arena *arena, Objects objects, Pattern *pattern, Finds *finds)
{
    Match best = MATCH_NONE;
    EACH (object, objects) {
        Match match = find_symbols(arena, *object, pattern, finds);
        best = MAX(best, match);
    }
    return best;
}

/* Only debug information knows every inline namespace. It is slow to read, so it is asked last. */
static Match find_in_all(Arena *arena, Objects objects, Pattern *pattern, Finds *finds)
{
    Match best = find_in_each(arena, objects, pattern, finds);
    if (best || pattern->signature.scopes.count < 2)
        return best;
    EACH (object, objects)
        if (!object_is_system(*object))
            debug_info_inline_namespaces(arena, object_debug_info(*object), &pattern->inline_namespaces);
    return pattern->inline_namespaces.count ? find_in_each(arena, objects, pattern, finds) : MATCH_NONE;
}

static void add_found(Builder *builder, const Found *found, const char *ifunc)
{
    size_t index = builder->entries->count;
    add_symbol(builder, found->object, found->symbol, ifunc);
    if (builder->entries->count > index)
        builder->entries->items[index].is_async_body = found->is_async_body;
}

static void add_address(Builder *builder, const Object *object, uint64_t address)
{
    const Symbol *symbol = object_function_at(object, address);
    if (symbol)
        add_symbol(builder, object, symbol, NULL);
    else
        add_entry(builder, (Entry){.object = object,
                                   .address = address,
                                   .name = address_name(builder->arena, address),
                                   .is_unnamed = true});
}

static bool resolve_address(Builder *builder, const Object *object, LocatedText name, Error *error)
{
    uint64_t address = strtoull(name.text, NULL, 16);
    if (!object || !object_code(object, address, 1))
        return FAIL_AT(error, name.place, "there is no code at %s in %s\n  for an address in a library, set 'object'",
                       name.text, object ? object->path : "the program");
    const Symbol *symbol = object_function_at(object, address);
    if (symbol && symbol->address != address)
        return FAIL_AT(error, name.place, "%s is inside '%s', which begins at 0x%" PRIx64, name.text,
                       demangle(builder->arena, symbol->name), symbol->address);
    add_address(builder, object, address);
    return true;
}

static bool resolve_pattern(Builder *builder, const Program *program, NameLookup *lookup, Error *error)
{
    const Object *only = lookup->only;
    LocatedText name = lookup->name;
    Arena *arena = builder->arena;
    Pattern pattern = pattern_compile(arena, name.text);
    Objects searched = {0};
    Finds finds = {0};
    /* The loader has private versions of memcpy and similar functions, which a user does not mean. */
    EACH (object, program->objects)
        if (only ? *object == only : !(*object)->is_loader || starts_with(name.text, "_"))
            PUSH(arena, searched, *object);
    Match best = lookup->best = find_in_all(arena, searched, &pattern, &finds);
    if (best < lookup->of_copies)
        return true;
    if (best == MATCH_NONE && lookup->needs_no_reason)
        return FAIL(error, "no function named '%s'", name.text);
    if (best == MATCH_NONE)
        return fail_on_unmatched(arena, program, searched, &pattern, name.place, lookup->needs_calls, error);
    EACH (found, finds) {
        if (found->match != best)
            continue;
        if (!found->symbol->is_ifunc)
            add_found(builder, found, NULL);
        else if (!add_implementations(builder, found->object, found->symbol) && !pattern.has_wildcard)
            return FAIL_AT(
                error, name.place,
                "'%s' is an IFUNC in %s: it only chooses among implementations, and profrun cannot find them\n"
                "  %sname an implementation",
                name.text, found->object->path,
                found->object->processor ? "install that file's debug symbols (libc6-dbg for libc), or " : "");
    }
    return builder->entries->count > 0 ||
           FAIL_AT(error, name.place, "'%s' matches only IFUNCs whose implementations have no symbols", name.text);
}

bool entries_resolve(Arena *arena, const Program *program, NameLookup *lookup, Entries *entries, Error *error)
{
    Builder builder = builder_for(arena, entries);
    const char *digits = after(lookup->name.text, "0x");
    bool is_address = digits && *digits && !digits[strspn(digits, "0123456789abcdefABCDEF")];
    if (!(is_address ? resolve_address(&builder, lookup->only ? lookup->only : program->executable, lookup->name, error)
                     : resolve_pattern(&builder, program, lookup, error)))
        return false;
    add_aliases(&builder);
    return true;
}

void entries_join(Arena *arena, Entries *into, Entries from)
{
    Builder builder = builder_for(arena, into);
    EACH (entry, from)
        add_entry(&builder, *entry);
}

void entries_at(Arena *arena, const Object *object, CodeAddresses addresses, Entries *entries)
{
    SCRATCH(scratch);
    Builder builder = builder_for(arena, entries);
    Table wanted = TABLE(uint64_t, uint64_t);
    EACH (address, addresses)
        table_add(&scratch, &wanted, address);
    EACH (symbol, object->functions)
        if (table_get(&wanted, &symbol->address))
            add_symbol(&builder, object, symbol, NULL);
    EACH_ROW (const uint64_t, address, wanted)
        if (!table_get(&builder.index, &(Location){object, *address}))
            add_address(&builder, object, *address);
    add_aliases(&builder);
}

void entries_of_object(Arena *arena, const Object *object, Entries *entries)
{
    Builder builder = builder_for(arena, entries);
    EACH (symbol, object->functions)
        add_symbol(&builder, object, symbol, NULL);
    add_aliases(&builder);
}

Entries entries_run_by_loader(Arena *arena, const Object *object)
{
    Entries entries = {0};
    Builder builder = builder_for(arena, &entries);
    CodeAddresses addresses = code_run_by_loader(arena, object);
    EACH (address, addresses)
        if (*address && object_code(object, *address, 1))
            add_address(&builder, object, *address);
    add_aliases(&builder);
    return entries;
}

static Entries entries_found_by(Arena *arena, Objects objects, const char *name,
                                Match (*find)(Arena *arena, Objects objects, Pattern *pattern, Finds *finds))
{
    Entries entries = {0};
    Builder builder = builder_for(arena, &entries);
    Pattern pattern = pattern_compile(arena, name);
    Finds finds = {0};
    find(arena, objects, &pattern, &finds);
    EACH (found, finds)
        add_found(&builder, found, found->symbol->is_ifunc ? found->symbol->name : NULL);
    add_aliases(&builder);
    return entries;
}

Entries entries_matching(Arena *arena, Objects objects, const char *name)
{
    return entries_found_by(arena, objects, name, find_in_all);
}

Entries entries_of_symbols(Arena *arena, Objects objects, const char *name)
{
    return entries_found_by(arena, objects, name, find_in_each);
}

bool entries_hold(Entries entries, const Entry *wanted)
{
    EACH (entry, entries)
        if (entry->object == wanted->object && entry->address == wanted->address)
            return true;
    return false;
}

bool entries_have_symbol(Entries entries, const char *symbol)
{
    EACH (entry, entries)
        if (strings_contain(entry->symbols, symbol))
            return true;
    return false;
}

bool entries_have_own(Entries entries)
{
    EACH (entry, entries)
        if (!object_is_system(entry->object))
            return true;
    return false;
}

const char *entries_namesake(Objects objects, Entries entries)
{
    SCRATCH(arena);
    Builder builder = builder_for(&arena, &entries);
    Table names = TABLE(Name, Name);
    bool lengths[256] = {false};
    EACH (entry, entries)
        EACH (symbol, entry->symbols) {
            table_add(&arena, &names, &(Name){intern(*symbol)});
            lengths[strlen(*symbol) % COUNT_OF(lengths)] = true;
        }
    EACH (object, objects)
        EACH (symbol, (*object)->functions) {
            size_t length = strlen(symbol->name);
            Name name = lengths[length % COUNT_OF(lengths)] ? intern_find(symbol->name, length) : NULL;
            if (name && table_get(&names, &name) && !table_get(&builder.index, &(Location){*object, symbol->address}))
                return name;
        }
    return NULL;
}
