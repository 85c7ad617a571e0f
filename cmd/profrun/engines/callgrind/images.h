/* The processes that run under valgrind. Each stops at its start, after exec and after fork, until profrun
 * has attached to it. */
#pragma once

#include "engines/callgrind/method.h"
#include "engines/callgrind/remote.h"

typedef struct {
    uint64_t address;
    const Entry *entry; /* NULL for the loader's hook */
} Breakpoint;
typedef VECTOR(Breakpoint) Breakpoints;

typedef struct {
    Remote remote;
    bool is_on;    /* instrumentation, as far as profrun has switched it */
    bool is_armed; /* late start is waiting in it */
    bool took_signal;
    Stop stop; /* the last */
    int signal_to_deliver;
    uint64_t loader_hook;
    Breakpoints breakpoints;
} Image;

static inline bool image_has_triggers(const Image *image)
{
    return image->breakpoints.count > (image->loader_hook != 0);
}

typedef struct {
    const Job *job;
    const Method *method;
    Measurement *measurement;
    Log *log;
    int events; /* an epoll descriptor */
    VECTOR(Image *) all;
    VECTOR(Object *) loaders;
    bool any_took_signal;
    bool begins_on;   /* new images, since `profrun ctl start` */
    bool is_finished; /* every region has its count */
    bool any_attached;
    const char *failure;
} Images;

void images_attach(Images *images, pid_t pid);
/* Answers the processes that have stopped, and forgets those that have ended. */
void images_serve(Images *images);
void images_close(Images *images);
/* Whether the pid is a vgdb of these. `is_reaped` says that it must not be signalled any more. */
bool images_have_relay(Images *images, pid_t pid, bool is_reaped);

typedef enum { STEER_ON, STEER_OFF, STEER_DUMP } Steering;
/* Steers one process, or with pid 0 all that late start does not hold. Returns how many obeyed; `late`
 * gets those that did not answer by the deadline. */
size_t images_steer(Images *images, pid_t pid, Steering steering, double deadline, Strings *late);

/* From late_start.c. Both need the image to be stopped, and leave it so. */
void late_start_arm(Images *images, Image *image);
void late_start_on_stop(Images *images, Image *image);
/* From replay.c: makes callgrind count the calls of these threads, each of which stands at a function's entry. */
void image_replay_calls(Image *image, Stops entries);

typedef VECTOR(uint64_t) Addresses;
/* From backtrace.c: the frames of all threads, but for the innermost of `skipped_thread`. */
Addresses image_frames(Arena *arena, Image *image, uint64_t skipped_thread);
/* callgrind fails an assertion if instrumentation is switched while a signal handler runs. */
bool image_is_in_handler(Image *image);
