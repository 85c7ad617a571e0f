/* A helper is a small process that profrun forks for its own use. It lives as long as its socket stays open. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    pid_t pid; /* 0 if none runs */
    int socket;
} Helper;

/* `serve` runs in the child, with all signals blocked and no other descriptor open. */
bool helper_start(Helper *helper, const char *name, void (*serve)(int socket, const void *argument),
                  const void *argument, Error *error);
/* Closes the socket, and waits for the helper to end. */
void helper_stop(Helper *helper);
