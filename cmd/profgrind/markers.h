/* The marker library's regions.
 *
 * The tool watches the entries of the library's functions, and keeps the library's table in its place. The library
 * itself stays idle, so a region of functions that holds markers costs the same whether they are measured or not. Only
 * where a program has been stripped of those symbols does the library run, and tell of each change by a request. */
#pragma once

#include "profgrind/frames.h"

void markers_init(void);
/* `name` is the function's argument. */
void markers_on_entry(const RoleSet *roles, Addr name);
/* The thread's open markers, a bit for each. */
void markers_set_open(ULong open);
/* In the child. Its parent answers for the markers that were open. */
void markers_after_fork(void);
