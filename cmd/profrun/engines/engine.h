/* The interface of an engine: the tool that measures, such as profgrind or XRay. Nothing outside engines/ asks which
 * one ran.
 *
 * An engine first plans a job, and refuses what it could not measure correctly. It then runs that plan, once or several
 * times. Call both through registry.h, which adds what all engines share. */
#pragma once

#include "engines/execution.h"
#include "engines/measurement.h"
#include "launch/workspace.h"

typedef struct {
    const char *version;
    Strings command; /* can be run without profrun; empty if the engine has a `plain_command` */
    Events events;
    const char *description; /* one line on how the regions are measured */
    Caveats caveats;
    const char *shortfall; /* says what it cannot measure of the regions, as a warning does too; or NULL */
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
    Sweeper *sweep;      /* removes what the engine leaves if profrun is killed; may be NULL */
    bool sees_addresses; /* it can measure a fragment of a function: an inlined copy, or some lines */
    bool sees_tests;     /* it can follow a suite's hooks */
    bool steers_tests;   /* it honours the rest of a TestBatch: forks, iterations, clocks, names and functions */
    int slowdown;        /* the factor by which a test runner's time-outs are multiplied */
    bool sees_fibers;
    bool follows_work;   /* it follows a region's work to other threads, and into the programs that it starts */
    bool pins_machine;   /* under `reproducible`, it fixes the stack's place and the number of processors */
    bool knows_own_peak; /* it knows each region's peak of the heap, and not only the program's */
    /* Whether the engine can honour `inner: no` for this program. NULL for an engine that does not time every call. */
    bool (*can_leave_out_inner)(const Program *program);
    /* Whether inner calls still run the engine's code under `inner: no`. May be NULL. */
    bool (*has_inner_hooks)(const Program *program);
    bool mixes_markers;    /* it can measure markers and other kinds of region in one run */
    const char *counts_as; /* another engine, whose figures are the same; or NULL */
    /* For --dry-run, where the engine cannot run without profrun: a command that can. May be NULL. */
    Strings (*plain_command)(const Job *job, const Plan *plan);
} Engine;
