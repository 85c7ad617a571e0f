/* The file through which profrun sets up its handler inside an XRay program. */
#pragma once

#include "engines/native/calltree.h"

#define XRAY_FOLDER_VARIABLE "PROFRUN_XRAY"
#define XRAY_SETUP_FILE "setup"
#define XRAY_TREE_PREFIX "tree."

/* Ways in which a region's function ended that leave its time in doubt. */
enum { ENDED_BY_UNSEEN_TAIL = 1, ENDED_UNSEEN = 2 };

typedef struct {
    Roles roles;
    uint64_t tail_targets; /* bit N: it may end by a jump to a function whose number is N, modulo 64 */
    bool has_unseen_tail;  /* it may also end by a jump to one that sends no events */
    uint8_t endings;       /* from the handler */
} XRayFunction;

/* A sled that is to stay as the compiler wrote it. XRay switches one on by its first two bytes. */
typedef struct {
    uint64_t address; /* as linked */
    uint16_t code;
} IdleSled;

/* The idle sleds follow the functions. */
typedef struct {
    uint64_t device, inode;      /* of the executable, since the environment variable also reaches other programs */
    uint64_t set_handler, patch; /* as linked */
    TraceState start;
    uint64_t patches_all;
    uint64_t is_patched, lost_thread; /* from the handler */
    uint64_t function_count, idle_count;
    XRayFunction functions[]; /* by XRay's numbers, which begin at 1 */
} XRaySetup;
