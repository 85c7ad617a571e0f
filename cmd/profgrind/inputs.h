/* Reports to profrun the files that the program opens for reading, with their size and time at the first open, and the
 * files that it looks for and does not find. */
#pragma once

#include "profgrind/core.h"

void inputs_before_call(UInt number, const UWord *arguments);
