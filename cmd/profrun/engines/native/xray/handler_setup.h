/* The file through which profrun sets up its handler inside an XRay program. */
#pragma once

#include "engines/native/calltree.h"

#define XRAY_FOLDER_VARIABLE "PROFRUN_XRAY"
#define XRAY_SETUP_FILE "setup"
#define XRAY_TREE_PREFIX "tree."

typedef struct {
    TraceRoles roles;
    uint64_t tail_targets; /* bit N: it may end by a jump to a function whose number is N, modulo 64 */
} XRayFunction;

typedef struct {
    uint64_t device, inode;      /* of the executable: the variable outlives an exec */
    uint64_t set_handler, patch; /* as linked */
    TraceState start;
    uint64_t is_patched, lost_thread; /* from the handler */
    uint64_t function_count;
    XRayFunction functions[]; /* by XRay's numbers, which begin at 1 */
} XRaySetup;
