/* `cargo test` and `cargo bench`. They run once with a stand-in for every program, which builds those. Documentation
 * tests exist only during that run, so they really run then, unmeasured. */
#pragma once

#include "run/runners/runner.h"

extern const Runner cargo_runner;

/* The first word that is no option of cargo's own, nor a toolchain. */
size_t cargo_place_of_verb(Strings command);
/* The command, with these words after its verb, and with debug information and symbols in what it builds. */
Strings cargo_command(Arena *arena, Strings command, Strings words);
