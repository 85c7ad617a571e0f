/* callgrind does not see a call that was made just before instrumentation began. So the thread is parked: moved back
 * to that call, and stopped there before it runs. When it is moved on again, callgrind takes the call as made. */
#include <elf.h>

#include "base/clock.h"
#include "engines/callgrind/images.h"

/* Other threads may run before a parked one does. */
static const double PARKING_DEADLINE = 300;

typedef struct {
    Stop entry;
    uint64_t place;
} Parked;
typedef VECTOR(Parked) ParkedThreads;

/* The call instruction that the function will return to, so that callgrind sees the real caller. */
static uint64_t parking_place(Remote *remote, const Stop *entry)
{
    uint64_t return_address;
    unsigned char code[LONGEST_CALL];
    size_t length = remote_read_memory(remote, entry->sp, &return_address, sizeof return_address) &&
                            remote_read_memory(remote, return_address - sizeof code, code, sizeof code)
                        ? remote->processor->call_length(code)
                        : 0;
    return length ? return_address - length : remote_auxiliary(remote, AT_ENTRY);
}

static bool is_taken(ParkedThreads parked, uint64_t place)
{
    EACH (thread, parked)
        if (thread->place == place)
            return true;
    return false;
}

static void park(Arena *arena, Remote *remote, ParkedThreads *parked, const Stop *entry)
{
    uint64_t place = parking_place(remote, entry);
    if (!is_taken(*parked, place))
        remote_set_breakpoint(remote, place, true);
    remote_jump(remote, entry->thread, place);
    PUSH(arena, *parked, (Parked){*entry, place});
}

/* A thread that makes the same call in earnest stops there too, with another stack pointer. */
static void release_if_parked(Remote *remote, ParkedThreads *parked, const Stop *stop)
{
    EACH (thread, *parked) {
        Parked found = *thread;
        if (stop->thread != found.entry.thread || stop->sp != found.entry.sp || stop->pc != found.place)
            continue;
        *thread = parked->items[--parked->count];
        if (!is_taken(*parked, found.place))
            remote_set_breakpoint(remote, found.place, false);
        remote_jump(remote, found.entry.thread, found.entry.pc);
        return;
    }
}

void image_replay_calls(Image *image, Stops entries)
{
    SCRATCH(arena);
    Remote *remote = &image->remote;
    ParkedThreads parked = {0};
    EACH (entry, entries)
        park(&arena, remote, &parked, entry);
    double deadline = clock_now() + PARKING_DEADLINE;
    for (Stop stop = {.signal = GDB_SIGTRAP}; parked.count > 0;) {
        if (!remote_resume(remote, stop.signal == GDB_SIGTRAP ? 0 : stop.signal) ||
            !remote_wait_for_stop(remote, deadline, &stop)) {
            remote->problem = remote->problem ? remote->problem : "it did not come back to the first call";
            return;
        }
        image->took_signal |= stop.signal != GDB_SIGTRAP;
        if (stop.signal == GDB_SIGTRAP)
            release_if_parked(remote, &parked, &stop);
    }
}
