/* What profrun and profgrind tell each other, through three files in the workspace that all of a run's processes share.
 *
 *   plan    profrun appends to it: the regions, each object's functions once a process asks for them, and orders.
 *   counts  The processes append to it. Each record is one write, so the file has them in the order of their making.
 *   board   A Board, which all map.
 *
 * The plan and the counts are series of records with checksums, so a truncated or damaged file is never mistaken for a
 * shorter one. The two programs are built together, so nothing here is a stable format. Addresses are link-time
 * addresses.
 *
 * An order is a command from profrun to the running processes. A notice is an event that a process reports to profrun.
 * A guest is a program that runs under the tool only because a region started it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "membership/steps.h"
#include "profgrind/routine_kinds.h"

#define PLAN_FILE "plan"
#define COUNTS_FILE "counts"
#define BOARD_FILE "board"
/* In valgrind's log, before the reason. */
#define PROFGRIND_GIVES_UP "profgrind cannot go on: "
/* A monitor command. It makes a process look for orders, even one that is blocked. */
#define PROFGRIND_WAKE_COMMAND "orders"
/* A suite whose last argument contains this asks profrun for its real test filter; see forks.h. */
#define ANY_TEST "no_test_has_this_name"
/* Client requests, for a program that forks for its tests by itself; see forks.h. */
enum { PROFGRIND_NOTE_STREAMS = 'P' << 24 | 'G' << 16, PROFGRIND_MAY_FORK };

/* A profile's region may take two of the tool's, and each marker takes one. */
enum { MAX_PLANNED_REGIONS = 2112, MAX_COUNTS_RECORD = 1 << 20, MAX_FILTER_SIZE = 1 << 17, MAX_FORESEEN = 1 << 16 };
enum {
    COST_INSTRUCTIONS,
    COST_SYSTEM_CALLS,
    COST_SYSTEM_TIME,
    COST_BYTES,
    COST_BLOCKS,
    COST_PEAK,
    COST_UNFREED,
    COST_KINDS,
};

typedef struct {
    _Atomic uint64_t plan_length; /* up to the end of the last complete record */
    _Atomic uint64_t is_over;     /* the run has ended; only programs that no region waited for are left */
    _Atomic uint64_t numbered_calls[MAX_PLANNED_REGIONS]; /* over all processes */
    _Atomic uint64_t translated_count;
    uint64_t translated[]; /* MAX_FORESEEN addresses, in a run of tests; see foresight.h */
} Board;

static inline size_t board_size(int has_tests)
{
    return sizeof(Board) + (has_tests ? MAX_FORESEEN * sizeof(uint64_t) : 0);
}

/* `length` bytes follow, a multiple of 8. */
typedef struct {
    uint32_t kind, pid;
    uint64_t length, checksum;
} RecordHeader;

static inline size_t padded_length(size_t length)
{
    return (length + 7) & ~(size_t)7;
}

static inline uint64_t record_checksum(const RecordHeader *header, const void *content)
{
    const uint64_t factor = UINT64_C(0x9e3779b97f4a7c15), *words = content;
    uint64_t sum = (((uint64_t)header->kind << 32 | header->pid) + 1) * factor + header->length;
    for (uint64_t i = 0; i < header->length / 8; i++)
        sum = ((sum << 29 | sum >> 35) ^ words[i]) * factor;
    return sum;
}

/* ---- The plan ---- */

typedef enum {
    PLAN_SETTINGS = 1, /* PlanSettings, and a PlanRegion for each region */
    PLAN_MARKERS,      /* the path of the marker library's table */
    PLAN_ROLES,        /* PlanRoles, and its PlanRole items. They are numbered from 1, and 0 is for none. */
    PLAN_OBJECT,       /* a file's path. Objects are numbered from 1, and 0 is for code that is in none. */
    PLAN_CODE,         /* of the preceding object: PlanCode, with its segments, ranges and fragments */
    PLAN_ORDER,        /* PlanOrder. They are numbered from 1. */
    PLAN_FILTER,       /* PlanFilter, and its text: the answer to the last ENTRY_WANTS_TEST */
} PlanKind;

typedef enum { TESTS_OF_ALL_THREADS, TESTS_OF_OWN_THREADS, TESTS_OF_SPAWNED_THREADS } TestsThreads;

/* Into which programs an exec is followed. */
typedef enum { FOLLOWS_NONE, FOLLOWS_THOSE_OF_REGIONS, FOLLOWS_ALL } Following;

typedef struct {
    uint64_t region_count, stack_depth;
    uint64_t warm_up, iterations; /* of a benchmark's loop, or 0; see laps.h */
    uint8_t begins_started, begins_collecting;
    uint8_t starts_at_marker;
    uint8_t may_rest; /* instrumentation may be off while no region is open */
    uint8_t keeps_threads_apart, counts_system_calls, counts_heap;
    uint8_t tests_threads, timing;
    uint8_t has_helpers; /* some region takes helpers */
    uint8_t following;
    uint8_t follows_own_exec; /* a whole-program region continues through the first process's exec */
    uint8_t pins_machine;     /* fixes the stack's start and the number of processors */
    uint8_t pins_hash_keys;   /* fixes the keys of Rust's hash maps */
    uint8_t reports_inputs;
    uint8_t unused;
} PlanSettings;

typedef enum { KIND_CALLS, KIND_PROGRAM, KIND_WINDOW, KIND_ALL_THREADS, KIND_MARKER, KIND_TESTS } PlanRegionKind;

typedef struct {
    uint64_t skip, count;
    uint8_t kind, marker;
    uint8_t has_within;
    uint8_t bars_reentry; /* a signal handler does not open the region by re-entering a member */
    uint8_t keeps_calls_apart, keeps_only_totals;
    uint8_t takes_helpers; /* `threads: auto` */
    uint8_t unused;
} PlanRegion;

enum { IS_MEMBER = 1, IS_WITHIN = 2, IS_EXCLUDED = 4, IS_FROM = 8, IS_TO = 16 };

typedef struct {
    uint32_t region, roles;
} PlanRole;

/* Duties: what else the tool does at a function's entry. */
enum { STARTS_COUNTING = 1, BEGINS_MARKER = 2, ENDS_MARKER = 4, MARKS_WITHOUT_NAME = 8, MAKES_CONTEXT = 16 };

/* Traits: what the tool must know about a function that it finds on a stack. */
enum {
    WAITS_FOR_LOCK = 1,
    LAUNCHES_THREADS = 2,   /* it only calls the function that the thread was started to run */
    ASKS_KERNEL = 4,        /* it asks the kernel for memory on behalf of its caller */
    MAPS_FOR_ITSELF = 8,    /* the memory that it maps is not the program's heap */
    MAPS_SMALL_STACKS = 16, /* the same, but only for small mappings */
    EXITS_IN_ORDER = 32,    /* the streams are flushed by the time that it ends the process */
};

typedef enum { NO_ALLOCATOR, ALLOCATES, FREES, PREPARES_THROW } AllocatorKind;

/* Each argument is numbered from 1, with 0 for none. */
typedef struct {
    uint8_t kind;
    uint8_t size, times; /* the block's size is their product */
    uint8_t text;        /* or the size is this string's, with its NUL; `size` then bounds the length */
    uint8_t old;         /* the block that it frees */
    uint8_t result;      /* receives the block's address; the function then returns 0 on success */
} PlanAllocator;

typedef struct {
    uint32_t count;
    uint16_t duties, traits;
    uint8_t at_entry, at_exit; /* each is a Step */
    PlanAllocator allocator;
    Enrolment enrolment;
    uint32_t habits;  /* of a suite's function; see steps.h */
    uint32_t routine; /* see routine_kinds.h */
} PlanRoles;

static inline int is_of_suite(const PlanRoles *roles)
{
    return roles->at_entry || roles->at_exit || roles->habits || roles->enrolment.name || roles->enrolment.rows;
}

typedef struct {
    uint32_t segment_count, range_count, fragment_count;
    uint32_t roles;   /* the roles that all of the object's code has */
    uint64_t freeres; /* valgrind's function that makes libc free its own blocks at exit; or 0 */
    uint64_t is_rust;
    /* Of a program or a script: */
    uint64_t runs_natively; /* valgrind cannot run it */
    char variables[56];     /* NAME=VALUE strings to set where NAME is unset; an empty string ends them */
} PlanCode;

typedef struct {
    uint64_t offset, size, address;
} PlanSegment;

/* Ranges and fragments are sorted by address. The first begins at 0, and each extends to the next. */
typedef struct {
    uint64_t address;
    uint32_t first; /* the range with its function's entry, or STUB_RANGE */
    uint32_t roles; /* of that entry */
} PlanRange;
#define STUB_RANGE UINT32_MAX

typedef struct {
    uint64_t address, roles;
} PlanFragment;

typedef enum { ORDER_START, ORDER_STOP, ORDER_REPORT, ORDER_ZERO, ORDER_END } OrderKind;

typedef struct {
    uint32_t kind, pid; /* 0 for every process */
} PlanOrder;

typedef enum { FILTER_NONE, FILTER_HERE, FILTER_IN_CHILD } FilterAction;

typedef struct {
    uint64_t action;
} PlanFilter;

/* ---- The counts. Each record holds entries, and each entry is an EntryHeader and its content. ---- */

typedef enum {
    ENTRY_BEGAN = 1,    /* a program has started, by exec or fork too; the number is 1 for a guest */
    ENTRY_WANTS_OBJECT, /* the path of an object that the process needs described before it can go on */
    ENTRY_PLACE,        /* PlaceEntry, and each instruction's length in a byte. Numbered from 1 in each process. */
    ENTRY_CONTEXT,      /* ContextEntry. Numbered likewise. */
    ENTRY_ACCOUNT,      /* AccountEntry: the account of the rows that follow */
    ENTRY_ROW,          /* RowEntry */
    ENTRY_CALL_ENDED,   /* AccountEntry */
    ENTRY_AWAITED,      /* AwaitedEntry */
    ENTRY_LABEL,        /* a thread's number or 0 for all, and the label of a dump that the program asked for */
    ENTRY_ZERO,         /* a thread's number or 0 */
    ENTRY_OBEYED,       /* an order's number */
    ENTRY_NOTICE,       /* NoticeEntry */
    ENTRY_INPUT,        /* InputEntry, and the path of a file that it opens to read */
    ENTRY_WANTS_TEST,   /* WantedTest */
    ENTRY_TEST_BEGAN,   /* TestEntry, then the test's enrolled name and group as two strings */
    ENTRY_TEST_ENDED,   /* the test's flags; see steps.h */
    ENTRY_EXECS,        /* the process is about to exec, and has written all its counts */
    ENTRY_EXEC_FAILED,
    ENTRY_ENDED,
} EntryKind;

typedef struct {
    uint32_t kind, length;
} EntryHeader;

/* Instructions that follow one another. */
typedef struct {
    uint64_t address;
    uint32_t object, count;
} PlaceEntry;

/* A function with its callers, as one region sees it. */
typedef struct {
    uint64_t address;
    uint32_t object;
    uint32_t callers; /* its caller's context, with no thread and no flags set; or 0 */
    uint32_t thread;  /* 0 unless threads are kept apart */
    uint16_t is_recursive, is_outside;
} ContextEntry;

typedef struct {
    uint64_t region;
    uint64_t call;         /* its number, where calls are kept apart; or 0 */
    uint32_t is_inherited; /* a parent's region started the program; counts once that region waits for it */
    uint32_t is_held;      /* the rows are the heap's peak and unfreed bytes, valid if the program ends here */
    int64_t on_threads;    /* how many of its rows' instructions helpers ran */
    int64_t doubtful;      /* how many more instructions other threads may have run for the region */
    int64_t spun;          /* an upper bound on its instructions that only spun, waiting for another thread */
} AccountEntry;

/* The process has waited for a child inside a region, and the child has ended. */
typedef struct {
    AccountEntry account;
    uint32_t pid, thread;
} AwaitedEntry;

/* A row has one of three meanings. With a callee, it has the calls from the place and their inclusive cost. With only a
 * place, it has how often the place ran and its other costs. With neither, it has the region's calls, and the region's
 * cost if only totals are kept. */
typedef struct {
    uint32_t context, place, callee;
    uint32_t routine; /* which routine the callee is; or NO_ROUTINE */
    int64_t count, cost[COST_KINDS];
    int64_t examined; /* the routine's bytes; for lazy binding, the instructions that it took in the PLT */
} RowEntry;

typedef struct {
    uint32_t may_fork, has_last_passed;
} WantedTest;

/* The function that begins a test. */
typedef struct {
    uint64_t object, address;
} TestEntry;

/* Both are 0 if there is no such file. */
typedef struct {
    int64_t size, modified; /* `modified` is in nanoseconds */
} InputEntry;

typedef enum {
    NOTICE_WOKE,     /* instrumentation is on; the subject is the roles of the code that needed it, or 0 */
    NOTICE_RESTS,    /* instrumentation has gone off */
    NOTICE_FINISHED, /* instrumentation is off for good, and all counts have been written */
    NOTICE_STARTED,  /* the program started counting; the subject is that function's roles, or 0 */
    NOTICE_STOPPED,  /* the program stopped counting */

    /* The subject of these is a region: */
    NOTICE_ALREADY_OPEN,  /* it was already open when counting started */
    NOTICE_INTERLEAVED,   /* its window was opened again */
    NOTICE_JOINED,        /* calls that overlap lie on both sides of `skip` or `count` */
    NOTICE_LOST_TRACK,    /* a stack was rewritten or moved while it was open */
    NOTICE_MAPS_MEMORY,   /* a function in it has taken memory from the kernel */
    NOTICE_UNSURE_PEAK,   /* its peak may hold blocks that are not its own */
    NOTICE_INHERITED,     /* the process's costs go to it, if the process is waited for */
    NOTICE_LEFT_OPEN,     /* its window is open; this and the next apply only once the program ends or execs */
    NOTICE_RUNS_NATIVELY, /* it starts a program that valgrind cannot run */
    NOTICE_KINDS,
} NoticeKind;

typedef struct {
    uint32_t kind, subject;
    uint64_t object, address; /* of the function that it is about; or 0 */
} NoticeEntry;
