/* The socket through which `profrun ctl` reaches a running profrun. It lies in the run's workspace. */
#pragma once

#include "base/error.h"

typedef enum { CONTROL_START, CONTROL_STOP, CONTROL_DUMP, CONTROL_ZERO, CONTROL_STATUS, CONTROL_ACTIONS } ControlAction;
extern const char *const control_action_names[CONTROL_ACTIONS];

typedef struct {
    int action;
    int pid;         /* 0 for every process */
    double deadline; /* in the time of clock_now(); a request that is read after it is dropped */
    char label[256];
} ControlRequest;

/* Returns a listening descriptor, or -1. */
int control_listen(const char *workspace, Error *error);
/* Returns the descriptor to answer on, or -1 if no request is waiting. */
int control_accept(int listener, ControlRequest *request);
/* `answer->status` is 0 on success. Closes the descriptor. */
void control_answer(int client, const Error *answer);
/* Whether an answer came in time. If not, `answer` says why. */
bool control_ask(const char *workspace, const ControlRequest *request, Error *answer);
