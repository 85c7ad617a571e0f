/* Switches instrumentation on when a function is first entered, by a breakpoint on it. */
#include <elf.h>

#include "base/files.h"
#include "engines/callgrind/images.h"

static bool is_explicit(const Images *images)
{
    return images->job->profile->start == START_AT_FUNCTION;
}

static bool find_bias(Mappings mappings, const Object *object, uint64_t *bias)
{
    EACH (mapping, mappings)
        if (mapping->offset == 0 && equal(mapping->path, object->path)) {
            *bias = mapping->start - object->first_address;
            return true;
        }
    return false;
}

static const Breakpoint *find_breakpoint(Breakpoints breakpoints, uint64_t address)
{
    EACH (breakpoint, breakpoints)
        if (breakpoint->address == address)
            return breakpoint;
    return NULL;
}

/* Besides the thread that has stopped, another may have lost its turn between a call and the breakpoint. */
static Stops threads_at_triggers(Arena *arena, Image *image)
{
    Stops found = {0}, threads = image->breakpoints.count ? remote_threads(arena, &image->remote, &image->stop) : found;
    EACH (thread, threads) {
        const Breakpoint *breakpoint = find_breakpoint(image->breakpoints, thread->pc);
        if (breakpoint && breakpoint->entry)
            PUSH(arena, found, *thread);
    }
    return found;
}

static void disarm(Image *image)
{
    EACH (breakpoint, image->breakpoints)
        remote_set_breakpoint(&image->remote, breakpoint->address, false);
    image->breakpoints.count = 0;
    image->is_armed = false;
}

static void switch_on(Images *images, Image *image, const char *where, const char *why)
{
    disarm(image);
    image->is_on = remote_monitor(&image->remote, "instrumentation on") != NULL;
    measurement_note_beginning(images->measurement, where, why);
}

static void begin(Images *images, Image *image, const char *where, const char *why)
{
    SCRATCH(arena);
    Stops entering = threads_at_triggers(&arena, image);
    switch_on(images, image, where, why);
    image_replay_calls(image, entering);
}

static void begin_early(Images *images, Image *image, const char *where, const char *why)
{
    if (!is_explicit(images))
        begin(images, image, where, why);
    else if (!images->failure)
        images->failure = format(images->job->arena, "instrumentation cannot begin at '%s': %s",
                                 images->job->profile->start_functions.items[0].text, why);
}

/* Whether it is safe to switch now. If not, this call is passed over, and the next one is tried. */
static bool may_switch(Images *images, Image *image, const char *where)
{
    if (!image_is_in_handler(image))
        return true;
    if (is_explicit(images))
        begin_early(
            images, image, where,
            "it was entered while a signal handler ran, where callgrind cannot start; use `instr-atstart: yes`");
    else
        WARN(images->job->arena, images->measurement->warnings,
             "%s was reached while a signal handler ran, where callgrind cannot start, so that call is missing; use "
             "`instr-atstart: yes`",
             where);
    return false;
}

/* Brings the breakpoints in line with what is mapped now. */
static void place_breakpoints(Images *images, Image *image)
{
    SCRATCH(arena);
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    uint64_t bias = 0;
    EACH (object, images->method->whole_triggers) {
        if (!find_bias(mappings, *object, &bias))
            continue;
        const char *where = format(images->job->arena, "the loading of %s", path_base((*object)->path));
        if (may_switch(images, image, where)) {
            begin(images, image, where, "a region is every call into that file");
            return;
        }
    }
    Breakpoints wanted = {0};
    const Object *object = NULL;
    bool is_mapped = false;
    if (image->loader_hook)
        PUSH(&arena, wanted, (Breakpoint){image->loader_hook, NULL});
    EACH (entry, images->method->triggers) {
        is_mapped = entry->object == object ? is_mapped : find_bias(mappings, entry->object, &bias);
        object = entry->object;
        if (is_mapped && !find_breakpoint(wanted, entry->address + bias))
            PUSH(&arena, wanted, (Breakpoint){entry->address + bias, entry});
    }
    EACH (old, image->breakpoints)
        if (!find_breakpoint(wanted, old->address))
            remote_set_breakpoint(&image->remote, old->address, false);
    EACH (breakpoint, wanted)
        if (!find_breakpoint(image->breakpoints, breakpoint->address))
            remote_set_breakpoint(&image->remote, breakpoint->address, true);
    image->breakpoints.count = 0;
    EACH (breakpoint, wanted)
        PUSH(&image->remote.arena, image->breakpoints, *breakpoint);
}

static const Object *open_loader(Images *images, const char *path)
{
    EACH (object, images->job->program->objects)
        if (equal((*object)->path, path))
            return *object;
    EACH (object, images->loaders)
        if (equal((*object)->path, path))
            return *object;
    Error ignored;
    Object *loader = object_open(images->job->arena, path, &ignored);
    if (loader)
        PUSH(images->job->arena, images->loaders, loader);
    return loader;
}

/* The loader calls _dl_debug_state whenever it has mapped or unmapped a library. A static program has none. */
static bool find_loader_hook(Images *images, Image *image)
{
    SCRATCH(arena);
    uint64_t base = remote_auxiliary(&image->remote, AT_BASE), bias;
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    EACH (mapping, mappings) {
        const Object *loader =
            base >= mapping->start && base < mapping->end ? open_loader(images, mapping->path) : NULL;
        const Symbol *hook = loader ? object_function(loader, "_dl_debug_state") : NULL;
        if (hook && find_bias(mappings, loader, &bias))
            image->loader_hook = hook->address + bias;
    }
    return base == 0 || image->loader_hook != 0;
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

void late_start_arm(Images *images, Image *image)
{
    image->is_armed = true;
    if (!image->stop.pc || !image->stop.sp)
        begin_early(images, image, "the start", "late start does not know this processor");
    else if (awaits_a_library(images->method) && !find_loader_hook(images, image))
        begin_early(images, image, "the start", "the program's loader does not announce libraries");
    else
        place_breakpoints(images, image);
}

static const Entry *open_entry(Entries entries, Mappings mappings, Addresses frames)
{
    uint64_t bias;
    EACH (entry, entries)
        if (find_bias(mappings, entry->object, &bias))
            EACH (frame, frames)
                if (*frame - bias - entry->address < entry->size)
                    return entry;
    return NULL;
}

static void warn_of_open_regions(Images *images, Image *image, const char *where)
{
    SCRATCH(arena);
    Addresses frames = image_frames(&arena, image, image->stop.thread);
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    EACH (target, images->job->targets->regions) {
        const Entries groups[] = {target->functions, target->within, target->from, target->exclude};
        for (size_t i = 0; i < COUNT_OF(groups); i++) {
            const Entry *entry = open_entry(groups[i], mappings, frames);
            if (entry)
                WARN(images->job->arena, images->measurement->warnings,
                     "region '%s': '%s' was already open when instrumentation began at '%s', so that call is not "
                     "measured whole",
                     target->region->name.text, entry->name, where);
        }
    }
}

/* A call cannot be replayed while a signal waits. If a thread stands at a trigger, its breakpoint is about to serve. */
static void begin_before_handler(Images *images, Image *image)
{
    SCRATCH(arena);
    if (image_has_triggers(image) && !is_explicit(images) && !image_is_in_handler(image) &&
        threads_at_triggers(&arena, image).count == 0)
        switch_on(images, image, "a signal",
                  "its handler might have entered a region, and callgrind cannot start inside one");
}

void late_start_on_stop(Images *images, Image *image)
{
    if (image->stop.signal != GDB_SIGTRAP) {
        begin_before_handler(images, image);
        return;
    }
    const Breakpoint *breakpoint = find_breakpoint(image->breakpoints, image->stop.pc);
    const Entry *entry = breakpoint ? breakpoint->entry : NULL;
    if (images->is_finished) {
        disarm(image);
    } else if (breakpoint && !entry) {
        place_breakpoints(images, image);
    } else if (entry && may_switch(images, image, entry->name)) {
        if (is_explicit(images))
            warn_of_open_regions(images, image, entry->name);
        begin(images, image, entry->name, images->method->beginning_reason);
    }
}
