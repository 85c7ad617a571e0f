/* How callgrind will measure a job: the result of planning. */
#pragma once

#include "engines/engine.h"

typedef struct {
    const char *path, *version;
    const char *vgdb; /* NULL if there is none */
} Valgrind;

typedef enum {
    BEGIN_AT_ONCE,
    BEGIN_LATE, /* at a breakpoint */
    BEGIN_AT_MARKER,
    BEGIN_ON_REQUEST, /* by the program's own macros, or by `profrun ctl` */
} Beginning;

/* How one region is cut out of callgrind's dumps. */
typedef struct {
    const Target *target;
    Selector selector;
    Selector counter;   /* for `threads: all`, whose selector takes everything: finds the calls */
    Selector from, to;  /* of a window: these find the entries that make no dump */
    bool counts_calls;  /* each call ends a dump */
    bool dumps_before;  /* and begins one */
    bool spans_threads; /* a window over all threads */
} Cut;

typedef struct {
    Valgrind valgrind;
    VECTOR(Cut) cuts;
    Splitter splitter;
    bool uses_markers;     /* they are the regions */
    bool may_meet_markers; /* or may turn out to be, in a library that is loaded later */
    bool toggles, separates_threads, follows_exec;
    bool spans_threads;     /* some cut does */
    bool takes_whole_dumps; /* some region counts whatever runs, on any thread */
    unsigned macros;
    Beginning beginning;
    const char *beginning_reason;
    Entries triggers;       /* for BEGIN_LATE */
    Objects whole_triggers; /* these begin it by being loaded */
    Table trigger_symbols;
    Entries roles; /* every function that the profile gives a part */
    bool stops_when_idle;
    bool is_eager; /* to do so as often as it can, whatever that costs: for tests */
} Method;

/* Finds valgrind and vgdb, and checks the version. */
bool valgrind_find(Arena *arena, const Profile *profile, Valgrind *valgrind, Error *error);
/* Whether a file that a process has mapped is the tool itself, or one of the libraries that valgrind preloads. */
bool is_valgrind_object(const char *path);

bool callgrind_plan(const Job *job, Plan *plan, Error *error);
/* Chooses `beginning` and the triggers. It is called again if vgdb turns out not to work. */
bool method_choose_beginning(const Job *job, Method *method, Error *error);

/* The command line. With no workspace, it is one that runs by itself, with no help from profrun. */
Strings method_command(const Job *job, const Method *method, const char *workspace);
/* Refuses those of `valgrind.args` that would undo profrun's own options. */
bool check_extra_options(Words options, Error *error);
/* Whether this function is one before which a process is copied, or replaced. */
bool is_fork_function(const char *symbol);
bool is_exec_function(const char *symbol);

typedef enum { OPTION_TOGGLE, OPTION_BEFORE, OPTION_AFTER, OPTION_CHAIN } OptionKind;
typedef struct {
    const char *symbol;
    OptionKind kind;
} FunctionOption;
typedef VECTOR(FunctionOption) FunctionOptions;

/* Spells and orders per-function options so that callgrind loses none. */
void add_function_options(Arena *arena, Strings *command, FunctionOptions options, int64_t chain_depth);
