/* The marker library's regions.
 *
 * The tool watches the entries of the library's functions, and updates the library's table on its behalf. The library
 * itself stays idle, so a region of functions that contains markers costs the same whether they are measured or not.
 * Only if those symbols were stripped does the library run, and report each change by a client request. */
#pragma once

#include "profgrind/frames.h"

void markers_init(void);
/* `name` is the function's argument. */
void markers_on_entry(const RoleSet *roles, Addr name);
/* The thread's open markers, a bit for each. */
void markers_set_open(ULong open);
/* Called in a forked child. The markers that are open remain the parent's to close in the shared table. */
void markers_after_fork(void);
