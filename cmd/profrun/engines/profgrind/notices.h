/* What the tool's notices mean for the user: where instrumentation began, and warnings. */
#pragma once

#include "engines/profgrind/reading.h"

/* False if it is about something that does not exist. */
bool notices_take(CountsReader *reader, CountedProcess *process, NoticeEntry notice);
/* The process's program has ended, or has been replaced. */
void notices_take_last(CountsReader *reader, CountedProcess *process);
/* Whether markers have turned up in a program that was to be measured whole, so that they are the regions. */
bool markers_have_appeared(const CountsReader *reader);
/* NULL for a region that the user does not see. */
const char *shown_name(const CountsReader *reader, size_t region);
