/* `profrun ctl` controls a run that is in progress, through the socket in its workspace. */
#pragma once

#include "cli/arguments.h"

extern const Verb ctl_verb;
