/* Switches instrumentation on when a function is first entered, by a breakpoint on it. */
#include <elf.h>

#include "base/clock.h"
#include "base/files.h"
#include "engines/callgrind/images.h"

/* Other threads may run before the parked one does. */
static const double PARKING_DEADLINE = 300;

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

void late_start_disarm(Image *image)
{
    EACH (breakpoint, image->breakpoints)
        remote_set_breakpoint(&image->remote, breakpoint->address, false);
    image->breakpoints.count = 0;
    image->is_armed = false;
}

static void begin(Images *images, Image *image, const char *where, const char *why)
{
    late_start_disarm(image);
    image->is_on = remote_monitor(&image->remote, "instrumentation on") != NULL;
    if (!images->measurement->began_at) {
        images->measurement->began_at = where;
        images->measurement->began_because = why;
    }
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

void late_start_arm(Images *images, Image *image, const Stop *stop)
{
    image->is_armed = true;
    if (!stop->pc || !stop->sp)
        begin_early(images, image, "the start", "late start does not know this processor");
    else if (awaits_a_library(images->method) && !find_loader_hook(images, image))
        begin_early(images, image, "the start", "the program's loader does not announce libraries");
    else
        place_breakpoints(images, image);
}

/* The call instruction that the function will return to, so that callgrind sees the real caller. */
static uint64_t parking_place(Remote *remote, const Stop *stop)
{
    uint64_t return_address;
    unsigned char code[LONGEST_CALL];
    size_t length = remote_read_memory(remote, stop->sp, &return_address, sizeof return_address) &&
                            remote_read_memory(remote, return_address - sizeof code, code, sizeof code)
                        ? remote->processor->call_length(code)
                        : 0;
    return length ? return_address - length : remote_auxiliary(remote, AT_ENTRY);
}

/* callgrind did not see the call that led here. So the thread is moved to that call, and stopped there
 * before it runs. When it is moved back, callgrind takes the call as made, and counts it. */
static void replay_call(Image *image, const Stop *entry)
{
    Remote *remote = &image->remote;
    uint64_t place = parking_place(remote, entry);
    remote_set_breakpoint(remote, place, true);
    remote_jump(remote, entry->thread, place);
    Stop stop = {.signal = GDB_SIGTRAP};
    double deadline = clock_now() + PARKING_DEADLINE;
    do {
        image->took_signal |= stop.signal != GDB_SIGTRAP;
        if (!remote_resume(remote, stop.signal == GDB_SIGTRAP ? 0 : stop.signal) ||
            !remote_wait_for_stop(remote, deadline, &stop)) {
            remote->problem = remote->problem ? remote->problem : "it did not come back to the first call";
            return;
        }
    } while (stop.signal != GDB_SIGTRAP || stop.thread != entry->thread || stop.sp != entry->sp || stop.pc != place);
    remote_set_breakpoint(remote, place, false);
    remote_jump(remote, entry->thread, entry->pc);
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

static void warn_of_open_regions(Images *images, Image *image, const Stop *stop, const char *where)
{
    SCRATCH(arena);
    Addresses frames = image_frames(&arena, image, stop->thread);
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

void late_start_on_stop(Images *images, Image *image, const Stop *stop)
{
    if (stop->signal != GDB_SIGTRAP) {
        bool has_triggers = image->breakpoints.count > (image->loader_hook != 0);
        if (has_triggers && !is_explicit(images) && !image_is_in_handler(image))
            begin(images, image, "a signal",
                  "its handler might have entered a region, and callgrind cannot start inside one");
        return;
    }
    const Breakpoint *breakpoint = find_breakpoint(image->breakpoints, stop->pc);
    const Entry *entry = breakpoint ? breakpoint->entry : NULL;
    if (images->is_finished) {
        late_start_disarm(image);
    } else if (breakpoint && !entry) {
        place_breakpoints(images, image);
    } else if (entry && may_switch(images, image, entry->name)) {
        if (is_explicit(images))
            warn_of_open_regions(images, image, stop, entry->name);
        begin(images, image, entry->name, images->method->beginning_reason);
        replay_call(image, stop);
    }
}
