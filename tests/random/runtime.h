/* What the random programs are made of. Whatever the timing, the generated functions run the same instructions in the
 * same order, so that a run under the oracle and one under profrun can be compared. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

typedef unsigned Function(unsigned depth, unsigned x);

typedef struct {
    Function *function;
    unsigned depth, x;
} Call;

/* Two branches load different constants, and then share one indirect call. */
#define EITHER(first, second, takes_second) \
    ({ \
        Function *chosen_ = (first); \
        if (takes_second) { \
            __asm__ volatile(""); \
            chosen_ = (second); \
        } \
        __asm__("" : "+r"(chosen_)); \
        chosen_; \
    })

#define SPIN(rounds) for (volatile unsigned round_ = 0; round_ < (rounds); round_++)

/* valgrind ends a thread's time slice 300 blocks after this, and looks for signals. That may be in a replay. */
#ifdef __aarch64__
#define END_TIME_SLICE_SOON() __asm__ volatile("yield")
#else
#define END_TIME_SLICE_SOON() __builtin_ia32_pause()
#endif

/* Runs a statement, which throw_to_catcher may leave. */
#define CATCH(statement) \
    do { \
        jmp_buf here_; \
        Catcher outer_ = set_catcher((Catcher){&here_, handler_depth()}); \
        if (!_setjmp(here_)) \
            statement; \
        set_catcher(outer_); \
    } while (0)

typedef struct {
    jmp_buf *place;
    int handler_depth;
} Catcher;

/* Returns the one before. */
Catcher set_catcher(Catcher next);
/* Does nothing if the thread has no catcher. */
void throw_to_catcher(void);

/* Long enough for instrumentation to rest meanwhile. Only a thread's first two run. */
#define LOOP_THROUGH_LIBRARY(rounds) \
    for (long left_ = may_loop() ? (rounds) : 0; left_ > 0; left_--) \
    sum += strlen(looped_text)
extern const char *volatile looped_text;
bool may_loop(void);

/* Sleeps, so that timers and other threads get their turn. */
void rest(void);

/* Calls the function from a signal handler. */
unsigned call_by_signal(Function *function, unsigned depth, unsigned x);
int handler_depth(void);
/* Starts a timer, whose handler calls no generated function. */
void start_ticks(long microseconds);

/* Threads take turns: only one runs, and the others are blocked wherever they passed the turn on. */
void spawn(Function *function, unsigned depth, unsigned x);
void pass_turn(void);
/* From now on, threads run at the same time instead. */
void free_threads(void);

/* Fibers run on the main thread, and never switch in a signal handler. Each runs until it is left or ends, and the one
 * that started or resumed it then goes on. */
void start_fiber(Function *function, unsigned depth, unsigned x);
/* Resumes one that was left, if there is one. */
void resume_fiber(unsigned choice);
void leave_fiber(void);
/* For fibers.c. */
bool may_switch_fibers(void);
void add_to_sum(unsigned sum);

/* Returns true in the child. The parent waits for it. */
bool fork_and_wait(void);
/* Prints the sum, and exits at once. */
void end_child(unsigned sum);

void load_plugin(const char *path);
void unload_plugin(void);
/* Does nothing unless the plug-in is loaded. */
unsigned call_plugin(unsigned index, unsigned depth, unsigned x);

/* Waits for the threads, and prints the sum with theirs. */
void finish(unsigned sum);
