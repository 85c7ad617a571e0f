#include "base/files.h"
#include "store/record.h"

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
    EACH (function, profile->start_functions)
        text_printf(&text, ", start=%s", function->text);
    EACH (option, profile->valgrind_args)
        text_printf(&text, ", %s", option->text);
    return text_string(&text);
}

json_t *fingerprint_of(const Job *job, const Engine *engine, const Plan *plan)
{
    SCRATCH(arena);
    const Object *measured = job->targets->regions.items[0].object;
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o}", "engine", json_text(format(&arena, "%s %s", engine->name, plan->version)), "libc",
        json_text(libc_of(&arena, job->program)), "compiler",
        json_text(compilers_of(&arena, measured ? measured : job->program->executable)), "processor",
        json_text(processor_features(&arena)), "settings", json_text(settings_of(&arena, job->profile, plan)));
}

Strings fingerprint_differences(Arena *arena, const json_t *old, const json_t *new)
{
    Strings differences = {0};
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)new, key, value) {
        const char *before = json_member_text(old, key, NULL), *now = json_string_value(value);
        if (before && now && !equal(before, now))
            PUSH(arena, differences,
                 format(arena, "the %s differs, which can change counts: \"%s\" before, \"%s\" now", key, before, now));
    }
    return differences;
}
