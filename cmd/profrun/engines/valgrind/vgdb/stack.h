/* The call stack of a stopped thread, unwound with libdwfl. No frame is guessed. */
#pragma once

#include <libelf.h>

#include "engines/valgrind/vgdb/remote.h"

enum { MAX_UNWOUND_FRAMES = 10000 };

typedef struct {
    uint64_t pc, sp; /* where the frame resumes: for all but the innermost, just after its call */
    uint64_t call;   /* the address of that call instruction; 0 if the frame was interrupted instead */
} CallFrame;

/* An address in the frame's function. A return address may lie past its end. */
static inline uint64_t frame_address(const CallFrame *frame)
{
    return frame->call ? frame->call : frame->pc;
}

typedef struct {
    VECTOR(CallFrame) frames; /* innermost first */
    size_t handler_frames;    /* how many of them belong to signal handlers */
    bool is_in_handler;       /* this may be known even where the frames are not */
    const char *problem;      /* why the outer frames are missing; or NULL */
} Stack;

/* Keeps the process's files open from one thread to the next. A zeroed or closed one is ready for use. */
typedef struct {
    struct Dwfl *dwfl;
    struct Unwinding *current;
    char *traces; /* valgrind's own stack traces of all threads */
} Unwinder;

/* `elf` is any file for the process's kind of processor. */
Stack stack_unwind(Arena *arena, Unwinder *unwinder, Remote *remote, Elf *elf, uint64_t thread);
/* For a thread in a system call, whose registers must not be read: the server writes them back when the process
 * resumes, over a result that the call may have left meanwhile. The frames are valgrind's own, and have only a pc. */
Stack stack_of_blocked_thread(Arena *arena, Unwinder *unwinder, Remote *remote, uint64_t thread);
void unwinder_close(Unwinder *unwinder);
