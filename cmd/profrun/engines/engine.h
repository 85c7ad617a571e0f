/* The interface of an engine: the tool that measures, such as profgrind or XRay. Nothing outside engines/ asks
 * which one ran.
 *
 * An engine first plans a job, and refuses what it could not measure truly. It then runs that plan, once or several
 * times. Call both through registry.h, which adds what all engines share. */
#pragma once

#include "engines/execution.h"
#include "engines/measurement.h"
#include "launch/workspace.h"

typedef struct {
    const char *version;
    Strings command; /* it runs as it stands; none if the engine has a `plain_command` */
    Events events;
    const char *description; /* one line on how the regions are measured */
    Caveats caveats;
    const char *shortfall; /* a part of the regions that it cannot measure, which has a warning too; or NULL */
    void *detail;          /* the engine's own */
} Plan;

typedef struct {
    const char *name;
    /* NULL if the program is ready for the engine; or else what it needs. */
    const char *(*needs)(Arena *arena, const Program *program);
    /* Runs nothing of the program. */
    bool (*plan)(const Job *job, Plan *plan, Error *error);
    /* Fails only if the engine did. A program that fails is still measured. */
    bool (*run)(Execution *execution, const Plan *plan, Measurement *measurement, Error *error);
    Sweeper *sweep;      /* for what it leaves if profrun is killed; may be NULL */
    bool sees_addresses; /* so it can measure a part of a function: an inlined copy, or some lines */
    bool sees_tests;     /* it can follow a suite's hooks */
    bool steers_tests;   /* all else of a TestBatch: forks, laps, clocks, names and functions */
    int slowdown;        /* by which a test runner's time-outs are multiplied */
    bool sees_fibers;
    bool follows_work;   /* to the threads that a region hands it to, and into the programs that it starts */
    bool pins_machine;   /* under `reproducible`: the stack, and the number of processors */
    bool knows_own_peak; /* of each region, and not only the program's */
    /* For one that times every call unless `inner` is no: whether it can honour that. Otherwise NULL. */
    bool (*can_leave_out_inner)(const Program *program);
    /* Whether inner calls run the engine's code even so. It may be NULL. */
    bool (*has_inner_hooks)(const Program *program);
    bool mixes_markers;    /* with other kinds of region */
    const char *counts_as; /* another engine, whose figures are the same; or NULL */
    /* For --dry-run, where the engine cannot run without profrun: a command that can. May be NULL. */
    Strings (*plain_command)(const Job *job, const Plan *plan);
} Engine;
