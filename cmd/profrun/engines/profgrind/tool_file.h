/* Whether profgrind can do a job. The tool is linked with the core of one version of valgrind, so its file is named
 * after that version, and is never used with another. */
#pragma once

#include "engines/valgrind/valgrind.h"
#include "symbols/program.h"

bool profgrind_is_for_aarch64(const Program *program);
/* What the job needs that only callgrind has; or NULL. */
const char *profgrind_lack(Arena *arena, const Profile *profile, const Program *program);
/* The value for valgrind's --tool; NULL if profgrind was not built for this valgrind. */
const char *profgrind_file(Arena *arena, const Valgrind *valgrind, const Program *program);
/* Whether the tool that runs the program `first` can follow an exec into `object`. */
bool profgrind_can_run(const Object *object, const Program *first);
/* The message that profgrind was not built for this valgrind, with the remedy. */
const char *profgrind_absence(Arena *arena, const Valgrind *valgrind);
