/* `profrun export` writes a run as a page, a picture, or another tool's input. */
#pragma once

#include "cli/arguments.h"

extern const Verb export_verb;
