#include "run/fingerprints.h"

#include <stdio.h>

#include "base/privacy.h"
#include "launch/environment.h"
#include "symbols/debug_info.h"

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

/* The processor features by which libraries choose among their implementations. */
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
        text_add(&text, ", inner=no");
    EACH (function, profile->start_functions)
        text_printf(&text, ", start=%s", function->text);
    EACH (option, profile->valgrind_args)
        text_printf(&text, ", %s", fingerprint_option(arena, option->text));
    return text_string(&text);
}

static const char *flags_of(Arena *arena, const Object *object)
{
    Strings flags =
        object && !object_is_system(object) ? debug_info_flags(arena, object_debug_info(object)) : (Strings){0};
    return flags.count ? join(arena, flags, " ") : NULL;
}

static Name item(const char *text)
{
    SCRATCH(arena);
    return text ? intern(without_home(&arena, text)) : NULL;
}

void fingerprints_take(const Setup *setup, Measurement *measurement)
{
    typedef struct {
        const Object *object;
        Name compiler, flags;
    } Build;
    SCRATCH(arena);
    const Engine *engine = setup->engine;
    const char *pins = environment_pins(&setup->profile);
    Table builds = TABLE(const Object *, Build);
    const Fingerprint shared = {{
        [FINGERPRINT_ENGINE] =
            item(format(&arena, "%s %s", engine->counts_as ? engine->counts_as : engine->name, setup->plan.version)),
        [FINGERPRINT_LIBC] = item(libc_of(&arena, &setup->program)),
        [FINGERPRINT_PROCESSOR] = item(processor_features(&arena)),
        [FINGERPRINT_SETTINGS] = item(settings_of(&arena, &setup->profile, &setup->plan)),
        [FINGERPRINT_PINS] = item(pins && engine->pins_machine ? format(&arena, "%s stack processors", pins) : pins),
        [FINGERPRINT_CACHES] = item(measurement->caches),
    }};
    EACH (result, measurement->regions) {
        const Target *target = targets_find(&setup->targets, result->name);
        const Object *object = target && target->object ? target->object : setup->program.executable;
        Build *build = table_put(&arena, &builds, (const void *)&object);
        if (!build->compiler)
            *build = (Build){object, item(compilers_of(&arena, object)), item(flags_of(&arena, object))};
        result->fingerprint = shared;
        result->fingerprint.items[FINGERPRINT_COMPILER] = build->compiler;
        result->fingerprint.items[FINGERPRINT_FLAGS] = build->flags;
    }
}
