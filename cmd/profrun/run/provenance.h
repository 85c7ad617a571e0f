/* Makes the record of one execution. The engine's results go into it as they are, and get what only the setup knows:
 * whose they are, how they were measured, and the caveats that concern each. */
#pragma once

#include "run/setup.h"
#include "symbols/compiler_check.h"

/* One with only what the options say of the run. */
Record record_for_run(Arena *arena, const Profile *profile, const RunOptions *options);
/* Its regions are the measurement's own, and not copies. They have no files yet. `check` must have been waited for. */
Record record_of_measurement(const Setup *setup, const RunOptions *options, const CompilerCheck *check,
                             Measurement *measurement);
Ending ending_of(const Measurement *measurement);
