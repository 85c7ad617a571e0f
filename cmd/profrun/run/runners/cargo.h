/* `cargo test` and `cargo bench`. cargo runs once with a stand-in (see stand_in.h) for every test program, which also
 * builds the programs. Documentation tests exist only during that run, so they really run then, unmeasured. */
#pragma once

#include "run/runners/runner.h"

extern const Runner cargo_runner;

/* The index of cargo's subcommand: the first word that is neither one of cargo's own options nor a toolchain. */
size_t cargo_place_of_verb(Strings command);
/* The command, with these words after its verb, and with debug information and symbols in what it builds. */
Strings cargo_command(Arena *arena, Strings command, Strings words);
