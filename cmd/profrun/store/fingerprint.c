#include "store/fingerprint.h"

#include "symbols/debug_info.h"

static const struct {
    const char *key, *subject, *remedy;
} parts[FINGERPRINT_PARTS] = {
    {"engine", "the engine differs", ""},
    {"libc", "the libc differs", ""},
    {"compiler", "the compiler differs", ""},
    {"processor", "the processor differs", ""},
    {"settings", "the settings differ", ""},
    {"pins", "what `reproducible` pins differs", "; a run with --baseline takes the baseline's pins"},
    {"caches", "the simulated caches differ", ""},
    {"flags", "the compiler's flags differ", ""},
};
#define WITHOUT_INNER ", inner=no"
/* In the order of their bits. */
static const char *const pin_names[] = {"environment", "binding", "arenas"};

static const char *compilers_of(Arena *arena, const Object *object)
{
    const Elf_Data *comment = object ? object_section(object, ".comment", NULL) : NULL;
    Strings names = {0};
    for (size_t at = 0, length; comment && at < comment->d_size; at += length + 1) {
        length = strnlen((const char *)comment->d_buf + at, comment->d_size - at);
        if (length)
            strings_add_once(arena, &names, copy_bytes(arena, (const char *)comment->d_buf + at, length));
    }
    SORT(names, compare_strings);
    return names.count ? join(arena, names, "; ") : "unknown";
}

/* glibc's banner has its version, and the distribution's revision. */
static const char *libc_of(Arena *arena, const Program *program)
{
    static const char banner[] = "GNU C Library ";
    EACH (object, program->objects) {
        if (!(*object)->soname || !starts_with((*object)->soname, "libc.so"))
            continue;
        const Elf_Data *constants = object_section(*object, ".rodata", NULL);
        const char *found = constants ? memmem(constants->d_buf, constants->d_size, banner, strlen(banner)) : NULL;
        if (!found)
            return object_build_id(arena, *object);
        const char *text =
            copy_bytes(arena, found, MIN(100, (size_t)((const char *)constants->d_buf + constants->d_size - found)));
        return copy_bytes(arena, text + strlen(banner), strcspn(text + strlen(banner), "\n"));
    }
    return program->executable ? "linked statically" : "unknown";
}

/* Those by which libraries choose their code. */
static const char *processor_features(Arena *arena)
{
    Strings wanted = split(arena, "ssse3 sse4_1 sse4_2 popcnt avx avx2 bmi1 bmi2 fma movbe erms asimd sve", ' '),
            found = {0};
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[8192] = "";
    while (file && !starts_with(line, "flags") && !starts_with(line, "Features") && fgets(line, sizeof line, file))
        continue;
    if (file)
        fclose(file);
    Strings present = split(arena, trimmed(arena, line), ' ');
    EACH (feature, wanted)
        if (strings_contain(present, *feature))
            PUSH(arena, found, *feature);
    return join(arena, found, " ");
}

static const char *settings_of(Arena *arena, const Profile *profile, const Plan *plan)
{
    Text text = {.arena = arena};
    text_printf(&text, "events=%s, reproducible=%s, random=%s", events_text(arena, &plan->events),
                profile->reproducible == YES ? "yes" : "no", profile->fixed_random == YES ? "fixed" : "system");
    if (profile->inner == NO)
        text_add(&text, WITHOUT_INNER);
    EACH (function, profile->start_functions)
        text_printf(&text, ", start=%s", function->text);
    EACH (option, profile->valgrind_args)
        text_printf(&text, ", %s", option->text);
    return text_string(&text);
}

static const char *pins_of(Arena *arena, const Profile *profile)
{
    Strings names = {0};
    for (size_t i = 0; profile->reproducible == YES && i < COUNT_OF(pin_names); i++)
        if (profile->pins >> i & 1)
            PUSH(arena, names, pin_names[i]);
    return names.count ? join(arena, names, " ") : NULL;
}

unsigned fingerprint_pins(Arena *arena, const Fingerprint *fingerprint)
{
    const char *stored = fingerprint->parts[FINGERPRINT_PINS];
    Strings names = split(arena, stored ? stored : "", ' ');
    unsigned pins = 0;
    for (size_t i = 0; i < COUNT_OF(pin_names); i++)
        pins |= (unsigned)strings_contain(names, pin_names[i]) << i;
    return pins;
}

static const char *flags_of(Arena *arena, const Object *object)
{
    Strings flags =
        object && !object_is_system(object) ? debug_info_flags(arena, object_debug_info(object)) : (Strings){0};
    return flags.count ? join(arena, flags, " ") : NULL;
}

Fingerprint fingerprint_of(const Job *job, const Engine *engine, const Plan *plan, const Measurement *measurement)
{
    Arena *arena = job->arena;
    const Object *measured = job->targets->regions.items[0].object;
    measured = measured ? measured : job->program->executable;
    return (Fingerprint){{
        [FINGERPRINT_ENGINE] =
            format(arena, "%s %s", engine->counts_as ? engine->counts_as : engine->name, plan->version),
        [FINGERPRINT_LIBC] = libc_of(arena, job->program),
        [FINGERPRINT_COMPILER] = compilers_of(arena, measured),
        [FINGERPRINT_PROCESSOR] = processor_features(arena),
        [FINGERPRINT_SETTINGS] = settings_of(arena, job->profile, plan),
        [FINGERPRINT_PINS] = pins_of(arena, job->profile),
        [FINGERPRINT_CACHES] = measurement->caches,
        [FINGERPRINT_FLAGS] = flags_of(arena, measured),
    }};
}

bool fingerprint_is_known(const Fingerprint *fingerprint)
{
    for (size_t i = 0; i < FINGERPRINT_PARTS; i++)
        if (fingerprint->parts[i])
            return true;
    return false;
}

bool fingerprint_sees_inner_calls(const Fingerprint *fingerprint)
{
    const char *settings = fingerprint->parts[FINGERPRINT_SETTINGS];
    return !settings || !strstr(settings, WITHOUT_INNER);
}

Strings fingerprint_differences(Arena *arena, const Fingerprint *old, const Fingerprint *new)
{
    Strings differences = {0};
    for (size_t i = 0; i < FINGERPRINT_PARTS; i++)
        if (old->parts[i] && new->parts[i] && !equal(old->parts[i], new->parts[i]))
            PUSH(arena, differences,
                 format(arena, "%s, which can change counts: \"%s\" before, \"%s\" now%s", parts[i].subject,
                        old->parts[i], new->parts[i], parts[i].remedy));
    return differences;
}

json_t *fingerprint_to_json(const Fingerprint *fingerprint)
{
    json_t *object = fingerprint_is_known(fingerprint) ? json_object() : NULL;
    for (size_t i = 0; i < FINGERPRINT_PARTS; i++)
        if (fingerprint->parts[i])
            json_object_set_new(object, parts[i].key, json_text(fingerprint->parts[i]));
    return object;
}

Fingerprint fingerprint_from_json(Fields *fields, const json_t *stored)
{
    Fingerprint fingerprint;
    const json_t *object = field_object(fields, stored, "fingerprint");
    for (size_t i = 0; i < FINGERPRINT_PARTS; i++)
        fingerprint.parts[i] = field_text(fields, object, parts[i].key);
    /* Format 1 has no list of pins. */
    const char *settings = fingerprint.parts[FINGERPRINT_SETTINGS];
    if (!fingerprint.parts[FINGERPRINT_PINS] && settings && strstr(settings, "reproducible=yes"))
        fingerprint.parts[FINGERPRINT_PINS] = pin_names[0];
    return fingerprint;
}
