/* Makes the record of one execution. The engine's results go into it as they are. Each result then gets what only the
 * setup knows: its program, its method and fingerprint, and the caveats that concern it. */
#pragma once

#include "run/setup.h"
#include "symbols/compiler_check.h"

/* Returns a record that holds only what the options say about the run. */
Record record_for_run(Arena *arena, const Profile *profile, const RunOptions *options);
/* The record's regions are the measurement's own, not copies, and have no files yet. Call compiler_check_wait on
 * `check` first. */
Record record_of_measurement(const Setup *setup, const RunOptions *options, const CompilerCheck *check,
                             Measurement *measurement);
Ending ending_of(const Measurement *measurement);
