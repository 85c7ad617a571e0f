#include "format/names.h"

#include "base/files.h"
#include "format/numbers.h"

enum { PAGE_SLOTS = 64, LOW_PAGES = 1 << 14, MAX_PAGES = 1 << 21 };

/* A page of slots whose numbers are too high for `low_pages`. */
typedef struct {
    uint64_t number;
    Slot *slots;
} SlotPage;

Names names_empty(void)
{
    return (Names){.high_pages = TABLE(uint64_t, SlotPage)};
}

/* Numbers mostly run in sequence from 1, so most need no hashing, which would cost `report` 6% more
 * instructions. */
static Slot *slot_of(Arena *arena, Names *names, uint64_t id)
{
    uint64_t number = id / PAGE_SLOTS;
    while (number < LOW_PAGES && names->low_pages.count <= number)
        PUSH(arena, names->low_pages, NULL);
    Slot **page = number < LOW_PAGES ? &names->low_pages.items[number]
                                     : &((SlotPage *)table_put(arena, &names->high_pages, &number))->slots;
    if (!*page)
        *page = NEW(arena, Slot, PAGE_SLOTS);
    return &(*page)[id % PAGE_SLOTS];
}

Slot *names_find(Arena *arena, Names *names, char *value, char **text, Slot *unnumbered, bool *is_undefined)
{
    uint64_t id;
    const char *end = *value == '(' ? scan_number(value + 1, &id) : NULL;
    *text = value;
    if (!end || *end != ')')
        return unnumbered;
    *text = value + (skip_blanks(end + 1) - value);
    Slot *slot = slot_of(arena, names, id);
    if (!**text && *slot) {
        *text = NULL;
        return slot;
    }
    *is_undefined = !**text && !end[1]; /* a blank after the number defines an empty name */
    return names->high_pages.count < MAX_PAGES - LOW_PAGES ? slot : NULL;
}

Name first_spelling(Arena *arena, Table *spellings, Name path)
{
    typedef struct {
        Name path, first;
    } Spelling;
    if (!spellings->row_size)
        *spellings = TABLE(Name, Spelling);
    const Spelling *known = table_get(spellings, &path);
    if (known)
        return known->first;
    SCRATCH(scratch);
    Spelling *normal = table_put(arena, spellings, &(Name){intern(path_normal(&scratch, path))});
    Name first = normal->first = normal->first ? normal->first : path;
    ((Spelling *)table_put(arena, spellings, &path))->first = first;
    return first;
}

size_t length_without_blanks(const char *text)
{
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t' || text[length - 1] == '\r'))
        length--;
    return length;
}

FunctionName parse_function_name(char *text)
{
    text[length_without_blanks(text)] = '\0';
    const char *end = text;
    while (*(end = strchrnul(end, '\'')) && (end == text || !end[1] || strchr("&< (,", end[-1])))
        end++;
    FunctionName name = {.name = intern_bytes(text, (size_t)(end - text))};
    size_t digits = *end && is_digit(end[1]) ? strspn(end + 1, "0123456789") : 0;
    if (digits && (!end[1 + digits] || end[1 + digits] == '\'')) {
        name.recursion = strtoull(end + 1, NULL, 10) > 1;
        end += 1 + digits;
    }
    name.context = *end ? end + 1 : end;
    return name;
}
