#include "engines/callgrind/late_start.h"

#include "base/files.h"
#include "engines/callgrind/address_space.h"
#include "engines/callgrind/replay.h"

static bool is_explicit(const Images *images)
{
    return images->job->profile->start == START_AT_FUNCTION;
}

bool late_start_has_triggers(const Image *image)
{
    return image->triggers.count > 0 && image->triggers.items[0].entry;
}

void late_start_clear_triggers(Image *image)
{
    EACH (trigger, image->triggers)
        image_release_breakpoint(image, trigger->address);
    image->triggers.count = 0;
}

static bool awaits_a_library(const Method *method)
{
    EACH (entry, method->triggers)
        if (!entry->object->is_executable)
            return true;
    EACH (object, method->whole_triggers)
        if (!(*object)->is_executable)
            return true;
    return false;
}

void late_start_set_triggers(Images *images, Image *image)
{
    SCRATCH(arena);
    MappedEntries wanted = map_entries(&arena, procfs_mappings(&arena, image->remote.pid), images->method->triggers);
    if (awaits_a_library(images->method) && image_find_loader_hook(images, image) && image->loader_hook)
        PUSH(&arena, wanted, (MappedEntry){image->loader_hook, NULL});
    EACH (trigger, wanted)
        image_hold_breakpoint(image, trigger->address);
    late_start_clear_triggers(image);
    EACH (trigger, wanted)
        PUSH(&image->remote.arena, image->triggers, *trigger);
}

void late_start_disarm(Image *image)
{
    late_start_clear_triggers(image);
    image->is_armed = false;
}

static void begin(Images *images, Image *image, const char *where, const char *why, bool is_at_breakpoint)
{
    late_start_disarm(image);
    image_switch(images, image, true);
    measurement_note_beginning(images->measurement, where, why);
    image->chosen_start = is_explicit(images) ? format(images->job->arena, "'%s'", where) : NULL;
    replay_threads(images, image, is_at_breakpoint ? 0 : image->stop.pc);
}

static void refuse(Images *images, const char *why)
{
    if (!images->failure)
        images->failure = format(images->job->arena, "instrumentation cannot begin at '%s': %s",
                                 images->job->profile->start_functions.items[0].text, why);
}

/* Whether it is safe to switch now. If not, this call is passed over, and the next one is tried. */
static bool may_switch(Images *images, Image *image, const char *where)
{
    if (!image_is_in_handler(images, image))
        return true;
    if (is_explicit(images))
        refuse(images, "it was entered while a signal handler ran, where callgrind cannot start; use "
                       "`instr-atstart: yes`");
    else
        WARN(images->job->arena, images->measurement->warnings,
             "%s was reached while a signal handler ran, where callgrind cannot start, so that call is missing; use "
             "`instr-atstart: yes`",
             where);
    return false;
}

static void follow_mappings(Images *images, Image *image, bool is_at_breakpoint)
{
    SCRATCH(arena);
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    uint64_t bias;
    EACH (object, images->method->whole_triggers) {
        if (!find_bias(mappings, *object, &bias))
            continue;
        const char *where = format(images->job->arena, "the loading of %s", path_base((*object)->path));
        if (may_switch(images, image, where)) {
            begin(images, image, where, "a region is every call into that file", is_at_breakpoint);
            return;
        }
    }
    late_start_set_triggers(images, image);
}

static const char *obstacle(Images *images, Image *image)
{
    if (!image->stop.pc || !image->stop.sp)
        return "late start does not know this processor";
    if (awaits_a_library(images->method) && !image_find_loader_hook(images, image))
        return "the program's loader does not announce libraries";
    return NULL;
}

void late_start_arm(Images *images, Image *image)
{
    image->is_armed = true;
    const char *why = obstacle(images, image);
    if (!why) {
        follow_mappings(images, image, false);
    } else if (is_explicit(images)) {
        refuse(images, why);
    } else {
        late_start_disarm(image);
        image_switch(images, image, true);
        measurement_note_beginning(images->measurement, "the start", why);
        image->idle.is_ruled_out = true;
    }
}

void late_start_on_signal(Images *images, Image *image)
{
    if (late_start_has_triggers(image) && !is_explicit(images) && !image_is_in_handler(images, image))
        begin(images, image, "a signal",
              "its handler might have entered a region, and callgrind cannot start inside one", false);
}

void late_start_on_breakpoint(Images *images, Image *image)
{
    const Entry *entry = entry_at(image->triggers, image->stop.pc);
    if (entry && may_switch(images, image, entry->name))
        begin(images, image, entry->name, images->method->beginning_reason, true);
    else if (image->stop.pc == image->loader_hook)
        follow_mappings(images, image, true);
}
