/* `profrun merge` joins the runs of ranks or shards into one, and checks the result against its limits. */
#pragma once

#include "cli/arguments.h"

extern const Verb merge_verb;
