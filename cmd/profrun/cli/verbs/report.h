/* `profrun report` prints tables of cost. Only one region is in memory at a time. */
#pragma once

#include "cli/arguments.h"

extern const Verb report_verb;
