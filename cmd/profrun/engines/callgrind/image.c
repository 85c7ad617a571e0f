#include "engines/callgrind/image.h"

typedef struct {
    uint64_t address;
    int64_t holders;
} Breakpoint;

static Breakpoint *breakpoint_at(Image *image, uint64_t address)
{
    if (!image->breakpoints.row_size)
        image->breakpoints = TABLE(uint64_t, Breakpoint);
    return table_put(&image->remote.arena, &image->breakpoints, &address);
}

void image_hold_breakpoint(Image *image, uint64_t address)
{
    if (breakpoint_at(image, address)->holders++ == 0)
        remote_tell(&image->remote, "Z0,%llx,1", (unsigned long long)address);
}

void image_release_breakpoint(Image *image, uint64_t address)
{
    if (--breakpoint_at(image, address)->holders == 0)
        remote_tell(&image->remote, "z0,%llx,1", (unsigned long long)address);
}

bool image_is_instrumenting(Image *image)
{
    return strstr(remote_monitor(&image->remote, "instrumentation"), "instrumentation: on") != NULL;
}

void image_switch(Images *images, Image *image, bool on)
{
    remote_monitor(&image->remote, on ? "instrumentation on" : "instrumentation off");
    image->is_on = on;
    image->has_begun |= on;
    images->measurement->switches++;
    /* Unless it is zeroed, callgrind's record of the last dump outlives the switch, and later costs wrap. */
    if (!on && !images->is_finished) {
        image_dump(images, image);
        remote_monitor(&image->remote, "zero");
    }
}

void image_dump(Images *images, Image *image)
{
    log_add(images->log, remote_monitor(&image->remote, "dump"));
}

int64_t status_figure(const char *status, const char *name)
{
    SCRATCH(arena);
    const char *label = format(&arena, "\n%s: ", name), *line = strstr(status, label);
    return line ? strtoll(line + strlen(label), NULL, 10) : 0;
}

/* Each frame has a line "function-THREAD-DEPTH: SYMBOL". */
Strings status_functions(Arena *arena, const char *status, int64_t thread)
{
    Strings lines = split(arena, status, '\n'), symbols = {0};
    const char *prefix = thread ? format(arena, "function-%lld-", (long long)thread) : "function-";
    EACH (line, lines) {
        const char *colon = starts_with(*line, prefix) ? strstr(*line, ": ") : NULL;
        if (colon)
            PUSH(arena, symbols, colon + strlen(": "));
    }
    return symbols;
}

Stack image_stack(Arena *arena, const Images *images, Image *image, uint64_t thread)
{
    if (image->remote.processor && thread != image->stop.thread &&
        remote_thread_state(&image->remote, thread) == THREAD_BUSY)
        return stack_of_blocked_thread(arena, &image->unwinder, &image->remote, thread);
    Objects objects = images->job->program->objects;
    return stack_unwind(arena, &image->unwinder, &image->remote, objects.count ? objects.items[0]->elf : NULL, thread);
}

bool image_is_in_handler(const Images *images, Image *image)
{
    SCRATCH(arena);
    ThreadIds threads = image->took_signal ? remote_threads(&arena, &image->remote) : (ThreadIds){0};
    EACH (thread, threads)
        if (image_stack(&arena, images, image, *thread).is_in_handler)
            return true;
    return false;
}
