/* Loaded by the plug-in for pytest, through ctypes. A test's region is one call of profrun_test_body. */
#include <valgrind/valgrind.h>

#include "profgrind/exchange.h"

#define EXPORTED __attribute__((visibility("default")))

/* The interpreter has this, in every version, so no header of Python's is needed to build. */
void *PyObject_Call(void *callable, void *arguments, void *keywords);

EXPORTED void *profrun_test_body(const char *name, void *callable, void *arguments, void *keywords);
EXPORTED void profrun_note_streams(void);
EXPORTED int profrun_may_fork(void);

/* profgrind reads the name at the entry. The call is no tail call, so that the frame stays. */
void *profrun_test_body(const char *name, void *callable, void *arguments, void *keywords)
{
    void *volatile result = PyObject_Call(callable, arguments, keywords);
    (void)name;
    return result;
}

void profrun_note_streams(void)
{
    VALGRIND_DO_CLIENT_REQUEST_STMT(PROFGRIND_NOTE_STREAMS, 0, 0, 0, 0, 0);
}

int profrun_may_fork(void)
{
    return (int)VALGRIND_DO_CLIENT_REQUEST_EXPR(0, PROFGRIND_MAY_FORK, 0, 0, 0, 0, 0);
}
