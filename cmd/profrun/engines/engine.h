/* The interface of an engine. Nothing outside engines/ knows which one ran. */
#pragma once

#include "costs/split.h"
#include "launch/launch.h"
#include "symbols/targets.h"

/* A part of a region that gets a file of its own: a thread, a process, a call or a labelled dump. */
typedef struct {
    const char *region, *label;
    const Costs *costs;
    Count calls;    /* -1 if unknown */
    bool is_urgent; /* someone is waiting to read it */
} Piece;

typedef struct {
    Arena *arena;
    const Profile *profile;
    Program *program;
    const Targets *targets;
    Strings command;
    Launch launch;
    /* For `run` only: */
    const char *workspace;
    void *keeper;
    /* Returns the file's path, or NULL. */
    const char *(*keep_piece)(void *keeper, const Piece *piece, Error *error);
} Job;

typedef struct {
    const char *version;
    Strings command; /* for --dry-run: it runs as it stands */
    Events events;
    const char *method; /* one line on how the regions are measured */
    Strings warnings;
    void *detail; /* the engine's own */
} Plan;

typedef struct {
    Count least, median, most; /* of the first event */
    Count dearest;             /* the number of that call; 0 if calls were not kept apart */
} CallSpread;

typedef struct {
    const char *name;
    bool optional;
    Tally tally;
    const char *why_empty; /* NULL if it measured something */
    bool inner_calls_are_bounds;
    const char *accuracy; /* NULL for measured figures; or what else they are */
    CallSpread spread;
} Measured;

typedef struct {
    Outcome outcome;
    VECTOR(Measured) regions;
    Strings command, warnings;
    const char *began_at, *began_because; /* of instrumentation; NULL if that does not apply */
    int64_t switches;                     /* how often profrun switched it on or off */
    const char *stopped;                  /* why profrun ended the program; or NULL */
    Strings own_files;                    /* the engine's log and raw output, in the workspace */
} Measurement;

typedef struct {
    const char *name;
    /* NULL if the program is ready for the engine; or else what it needs. */
    const char *(*needs)(Arena *arena, const Program *program);
    /* Refuses what the engine cannot honour. Runs nothing of the program. */
    bool (*plan)(const Job *job, Plan *plan, Error *error);
    bool (*run)(const Job *job, const Plan *plan, Measurement *measurement, Error *error);
} Engine;

/* Ends with NULL. */
extern const Engine *const engines[];

const Engine *engine_find(Arena *arena, Word name, Error *error);
/* engine->plan and engine->run, with what is common to all engines. */
bool engine_plan(const Engine *engine, const Job *job, Plan *plan, Error *error);
bool engine_run(const Engine *engine, const Job *job, const Plan *plan, Measurement *measurement, Error *error);
void measurement_release(Measurement *measurement);

/* For engines. */
#define WARN(arena, warnings, ...) strings_add_once((arena), &(warnings), format((arena), __VA_ARGS__))
/* Only the first beginning is kept. */
void measurement_note_beginning(Measurement *measurement, const char *where, const char *why);
/* Puts one of profrun's own libraries into LD_PRELOAD. */
bool engine_preload(const Job *job, const char *library, Strings *environment, Error *error);
/* A path in the workspace, of the same length in every run: the environment's size moves the stack. */
const char *engine_fixed_length_path(const Job *job, const char *name);
