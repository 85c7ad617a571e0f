/* A method is how a region was measured: the choices, the user's or profrun's own, that decide what its figures mean.
 * Each choice is an aspect. A different method can give different figures for the same work, and gate/obstacles.h
 * checks whether it has.
 *
 * A change to profrun that alters figures must add an aspect here, or a new value of an aspect. */
#pragma once

#include "store/json_fields.h"

typedef enum {
    METHOD_COPIES,   /* of inlined functions: COUNTED or LEFT_OUT */
    METHOD_PINS,     /* what `reproducible` pins, or "none" */
    METHOD_THREADS,  /* "auto", "own" or "all" */
    METHOD_CHILDREN, /* other programs: COUNTED, LEFT_OUT, AWAITED, or FOLLOWED */
    METHOD_WARM_UP,  /* how many iterations of a benchmark come before the measured one */
    METHOD_PEAK,     /* OWN_PEAK, or PROGRAMS_PEAK for what the region held at the program's peak */
    METHOD_INNER,    /* calls inside a timed region: COUNTED, HOOKED or LEFT_OUT */
    METHOD_CODE,     /* "own", or "folded" if one of its functions shares its code with another */
    METHOD_ASPECTS,
} Aspect;

#define COUNTED "counted"
#define LEFT_OUT "left out"
#define HOOKED "hooked"     /* inner calls are not counted, but each runs the compiler's hook */
#define AWAITED "awaited"   /* the programs that the region starts and waits for are counted */
#define FOLLOWED "followed" /* the region's functions are also counted in every child program */
#define OWN_PEAK "own"
#define PROGRAMS_PEAK "program"

/* An aspect that is not known, or does not apply, is NULL, and is never treated as a difference. */
typedef struct {
    Name aspects[METHOD_ASPECTS];
} Method;

static inline bool method_is(const Method *method, Aspect aspect, const char *value)
{
    return equal_or_null(method->aspects[aspect], value);
}

/* Whether a time includes the engine's work at each inner call. */
static inline bool method_is_traced(const Method *method)
{
    return method_is(method, METHOD_INNER, COUNTED) || method_is(method, METHOD_INNER, HOOKED);
}

/* NULL if no aspect is known. */
json_t *method_to_json(const Method *method);
Method method_from_json(Fields *fields, const json_t *object);
