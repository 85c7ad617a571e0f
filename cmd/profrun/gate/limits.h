/* Holds one region to one limit. A limit that the figures cannot answer is never said to hold: it is unchecked, with
 * the reason. */
#pragma once

#include "gate/blame.h"
#include "profile/profile.h"

typedef struct {
    const char *region;
    const Limit *limit;
    enum { RESULT_HELD, RESULT_EXCEEDED, RESULT_UNCHECKED } kind;
    const char *text;     /* the figures, or why there are none */
    const char *cause;    /* if it is unchecked: the same for all that are so for one reason */
    bool is_within_noise; /* it holds only because the excess may be noise */
    double ratio;         /* of the figure to the baseline's, or to an absolute limit */
    Culprits culprits;
    const char *explanation; /* for the judge to set: see remarks.h; or NULL */
} LimitResult;

/* Checks that a limit's event is one of these, and means what a limit takes it to, if measured by that method. */
bool limit_fits(Arena *arena, const Limit *limit, const Events *events, const Method *method, Error *error);
bool limit_is_on(const Limit *limit, const char *event);
bool limit_is_on_heap(const Limit *limit);
/* Whether a result with that caveat may be under the limit only for what it lacks. */
bool limit_is_barred_by(const Limit *limit, const Caveat *caveat);
/* Whether the result has such a caveat, or has measured nothing. */
bool limit_lacks_work(const Limit *limit, const Result *result);

typedef struct {
    Strings aliases;    /* the other names of a function whose calls it limits */
    Count ignored_rise; /* `ignore-below` */
} LimitSetting;

/* `old` is NULL without a baseline. */
bool limit_check(Arena *arena, const Limit *limit, LimitSetting setting, const Result *old, const Result *new,
                 LimitResult *result, Error *error);
