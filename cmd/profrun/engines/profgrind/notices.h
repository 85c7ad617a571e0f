/* What the tool's notices mean for the user: where instrumentation began, and warnings. */
#pragma once

#include "engines/profgrind/reading.h"

/* False if the notice has an unknown kind, or refers to a region, roles or object that does not exist. */
bool notices_take(CountsReader *reader, CountedProcess *process, NoticeEntry notice);
/* Gives the warnings that were held back until the process's program ended or was replaced by exec. */
void notices_take_last(CountsReader *reader, CountedProcess *process);
/* Whether markers have turned up in a program that was to be measured whole, so that they are the regions. */
bool markers_have_appeared(const CountsReader *reader);
/* NULL for a region that the user does not see. */
const char *shown_name(const CountsReader *reader, size_t region);
