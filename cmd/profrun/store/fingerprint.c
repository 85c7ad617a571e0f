#include "store/fingerprint.h"

static const char *const keys[FINGERPRINT_ITEMS] = {"engine",   "libc", "compiler", "processor",
                                                    "settings", "pins", "caches",   "flags"};

const char *fingerprint_option(Arena *arena, const char *option)
{
    return *option == '-' && strchr(option, '/') ? format(arena, "%.*s=PATH", (int)strcspn(option, "=/"), option)
                                                 : option;
}

Strings fingerprint_differences(Arena *arena, const Fingerprint *old, const Fingerprint *new)
{
    static const char *const subjects[FINGERPRINT_ITEMS] = {
        "the engine differs",          "the libc differs",           "the compiler differs",
        "the processor differs",       "the settings differ",        "what `reproducible` pins differs",
        "the simulated caches differ", "the compiler's flags differ"};
    Strings differences = {0};
    for (size_t i = 0; i < FINGERPRINT_ITEMS; i++)
        if (old->items[i] && new->items[i] && old->items[i] != new->items[i])
            PUSH(arena, differences,
                 format(arena, "%s, which can change counts: \"%s\" before, \"%s\" now", subjects[i], old->items[i],
                        new->items[i]));
    return differences;
}

json_t *fingerprint_to_json(const Fingerprint *fingerprint)
{
    return names_json(keys, fingerprint->items, FINGERPRINT_ITEMS);
}

Fingerprint fingerprint_from_json(Fields *fields, const json_t *object)
{
    Fingerprint fingerprint;
    field_names(fields, object, keys, fingerprint.items, FINGERPRINT_ITEMS);
    return fingerprint;
}
