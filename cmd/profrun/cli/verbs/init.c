#include "cli/verbs/init.h"

#include <unistd.h>

#include "cli/console.h"
#include "cli/job_options.h"
#include "cli/profile_options.h"
#include "gate/health.h"
#include "render/starter_profile.h"
#include "run/execute.h"
#include "run/provenance.h"

static bool set_up_survey(Arena *arena, Profile *profile, const RunOptions *asked, Setup *setup, Error *error)
{
    profile->start = START_YES;
    profile_set_region(arena, profile, (Region){.name.text = profile->name});
    return setup_resolve(arena, profile, NULL, asked, setup, error) && setup_plan(setup, error) &&
           (setup->program.executable ||
            FAIL(error, "%s is a script; survey the real program that it runs", setup->program.name));
}

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    RunOptions asked;
    Error error;
    if (!expect_operands(arguments, 1, SIZE_MAX, &error) ||
        !profile_from_arguments(arena, arguments, &profile, &error) ||
        !run_options_from(arena, arguments, &profile, &asked, &error))
        return complain(&error);
    asked.output = STDERR_FILENO;

    Setup setup;
    Measurement measurement = {0};
    int status;
    if (set_up_survey(arena, &profile, &asked, &setup, &error) &&
        execute_unstored(&setup, &asked, &measurement, &error)) {
        starter_profile_print(arena, stdout, &setup.program, arguments->operands,
                              &AT(measurement.regions, 0)->tally.costs);
        Record record = {.ending = ending_of(&measurement), .regions = measurement.regions};
        status = health_of(&record).run_status;
        if (status != 0)
            warn("the program failed or was stopped, so the survey may be partial");
    } else {
        status = complain(&error);
    }
    measurement_release(&measurement);
    setup_close(&setup);
    return status;
}

const Verb init_verb = {
    .name = "init",
    .usage = "PROGRAM [ARG...]",
    .summary = "survey one run, and print a starter profile",
    .examples = "profrun init ./app input.txt > hot.yaml",
    .options = OPTIONS(OPTION_TIMEOUT),
    .takes_command = true,
    .run = run,
};
