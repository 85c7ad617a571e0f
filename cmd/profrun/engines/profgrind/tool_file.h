/* Whether profgrind can do a job. The tool is linked with one valgrind's core, so its file is named after that version,
 * and no other valgrind ever finds it. */
#pragma once

#include "engines/valgrind/valgrind.h"
#include "symbols/program.h"

bool profgrind_is_for_aarch64(const Program *program);
/* What the job needs that only callgrind has; or NULL. */
const char *profgrind_lack(Arena *arena, const Profile *profile, const Program *program);
/* As valgrind's --tool takes it; NULL if it was not built for this valgrind. */
const char *profgrind_file(Arena *arena, const Valgrind *valgrind, const Program *program);
/* Whether the tool, running one program, can go on into this one. */
bool profgrind_can_run(const Object *object, const Program *first);
/* Says that it was not, with the remedy. */
const char *profgrind_absence(Arena *arena, const Valgrind *valgrind);
