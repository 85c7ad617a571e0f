/* What a run leaves, however it was measured. */
#pragma once

typedef struct {
    const char *folder; /* NULL if there was nothing to measure, which is not an error */
    int interruption;   /* the signal that kept cases or tests from running; or 0 */
} FinishedRun;
