/* Which source files are the user's own. Code in the system's libraries never is, unless `own-code` names its
 * source. */
#pragma once

#include "base/intern.h"
#include "profile/profile.h"

/* A zeroed OwnCode is the default: every file but those of the system, the toolchain and package caches. */
typedef struct {
    Strings paths;   /* of `own-code` */
    Strings folders; /* where profrun was started: as the shell spells it, and with links followed */
} OwnCode;

OwnCode own_code_of(Arena *arena, const Profile *profile);
/* Whether the code belongs to the system, a toolchain or a package cache, whatever `own-code` says. */
bool is_of_library(const char *file, const char *object);
/* `file` is as debug information has it, and `object` holds its code. */
bool is_own_code(const OwnCode *own, const char *file, const char *object);
