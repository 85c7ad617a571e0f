#include "run/runners/runners.h"

#include "base/spelling.h"
#include "profile/values.h"
#include "run/harness/pytest.h"
#include "run/runners/cargo.h"
#include "run/runners/ctest.h"
#include "run/runners/meson.h"

static const Runner *const runners[] = {&ctest_runner, &meson_runner, &cargo_runner};

const Runner *runner_for(Arena *arena, const Profile *profile, const RunOptions *options)
{
    Strings command = command_of(arena, options, profile, NULL);
    for (size_t i = 0; profile->harness.text && command.count && i < COUNT_OF(runners); i++)
        if (runners[i]->is_its_command(command))
            return runners[i];
    return NULL;
}

bool starts_tests(Arena *arena, const Profile *profile, const RunOptions *options)
{
    return runner_for(arena, profile, options) ||
           (profile->harness.text && is_pytest_command(command_of(arena, options, profile, NULL)));
}

bool harness_check_name(Arena *arena, LocatedText name, Error *error)
{
    Spelling spelling = {.wanted = name.text};
    Strings names = suite_names(arena);
    for (size_t i = 0; i < COUNT_OF(runners); i++)
        PUSH(arena, names, runners[i]->name);
    PUSH(arena, names, pytest_suite.name);
    EACH (known, names) {
        if (same_key(name.text, *known) || same_key(name.text, "auto"))
            return true;
        spelling_offer(&spelling, *known);
    }
    return FAIL_AT(error, name.place, "no harness '%s'; there are: auto, %s%s", name.text, join(arena, names, ", "),
                   spelling_hint(arena, &spelling));
}
