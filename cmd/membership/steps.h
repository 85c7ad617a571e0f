/* What the entry or the exit of one of a suite's functions means for the test that runs. */
#pragma once

typedef enum {
    STEP_NONE,
    STEP_BEGIN,   /* a test runs, and counts. One inside another is only a part of that. */
    STEP_END,     /* undoes a STEP_BEGIN */
    STEP_RESTART, /* what it has counted since it began was set-up */
    STEP_PAUSE,
    STEP_RESUME,
} Step;
