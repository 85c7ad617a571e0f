/* Checks one region against one limit. A limit is "undecided" if the figures cannot show that it holds, which fails
 * the comparison. It is "unchecked", and only reported, if there is nothing to judge, as without a baseline. */
#pragma once

#include "gate/blame.h"
#include "profile/profile.h"

typedef struct {
    const char *region;
    const Limit *limit;
    enum { RESULT_HELD, RESULT_EXCEEDED, RESULT_UNDECIDED, RESULT_UNCHECKED } kind;
    const char *text;     /* the figures, or why there are none */
    const char *cause;    /* if undecided or unchecked: a key that groups the results with the same reason */
    bool is_within_noise; /* it holds only because the excess may be noise */
    double ratio;         /* of the figure to the baseline's, or to an absolute limit */
    Culprits culprits;
    const char *explanation; /* for the judge to set: see remarks.h; or NULL */
} LimitResult;

/* Fails unless the limit's event is among `events`, and can be limited when it is measured by this method. */
bool limit_fits(Arena *arena, const Limit *limit, const Events *events, const Method *method, Error *error);
bool limit_is_on(const Limit *limit, const char *event);
bool limit_is_on_heap(const Limit *limit);
/* Whether the caveat is a loss that could hide an excess of this limit. */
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
