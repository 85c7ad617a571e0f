/* Reads `limits`. Whether an event exists depends on the engine, so that is checked with the plan. */
#include <strings.h>

#include "profile/values.h"

static bool read_bound(Reading *reading, const Node *node, Limit *limit)
{
    Word word;
    if (!read_word(reading, node, &word))
        return false;
    char *text = trimmed(reading->arena, word.text);
    limit->bound = word.text;
    limit->relative = ends_with(text, "%");
    if (limit->relative)
        text[strlen(text) - 1] = '\0';
    bool lowers = limit->relative && *text == '-', raises = *text == '+';
    if (raises && !limit->relative)
        return FAIL_AT(reading->error, node->place,
                       "'%s' is ambiguous: write %s%% for a rise over the baseline, or %s for a highest count",
                       word.text, text, text + 1);
    if (!parse_amount(trimmed(reading->arena, text + (lowers || raises)), &limit->amount))
        return FAIL_AT(reading->error, node->place,
                       "'%s' is not a limit; write a rise such as +2.5%%, or a count such as 1500000 or 1.5M",
                       word.text);
    limit->amount = lowers ? -limit->amount : limit->amount;
    return true;
}

static void read_subject(Arena *arena, Limit *limit)
{
    char *text = trimmed(arena, limit->subject.text);
    char *slash = strrchr(text, '/');
    limit->name = text;
    if (same_key(text, "calls")) {
        limit->kind = LIMIT_CALLS;
        limit->name = "calls";
    } else if (strncasecmp(text, "calls(", strlen("calls(")) == 0 && ends_with(text, ")")) {
        text[strlen(text) - 1] = '\0';
        limit->kind = LIMIT_FUNCTION_CALLS;
        limit->name = trimmed(arena, text + strlen("calls("));
    } else if (slash && same_key(trimmed(arena, slash + 1), "call")) {
        *slash = '\0';
        limit->kind = LIMIT_PER_CALL;
        limit->name = trimmed(arena, text);
    }
}

/* A limit on the same subject is a duplicate in one file, and is overridden across `extends`. */
static bool add_limit(Reading *reading, Limits *limits, Word subject, const Node *bound)
{
    enum { MOST_LIMITS = 1000 };
    Limit limit = {.subject = subject};
    read_subject(reading->arena, &limit);
    if (!read_bound(reading, bound, &limit))
        return false;
    EACH (old, *limits) {
        bool exact = limit.kind == LIMIT_FUNCTION_CALLS;
        if (old->kind != limit.kind || !(exact ? equal : same_key)(old->name, limit.name))
            continue;
        if (old->subject.place.file == subject.place.file)
            return FAIL_AT(reading->error, subject.place, "duplicate limit '%s'; it is also on line %d", subject.text,
                           old->subject.place.line);
        *old = limit;
        return true;
    }
    PUSH(reading->arena, *limits, limit);
    return limits->count <= MOST_LIMITS || FAIL_AT(reading->error, subject.place, "more than %d limits", MOST_LIMITS);
}

bool read_limits(Reading *reading, const Node *node, void *field)
{
    if (!expect_map(reading, node))
        return false;
    EACH (member, node->members) {
        if (!same_key(member->key->text, "calls") || member->value->kind != NODE_MAP) {
            if (!add_limit(reading, field, (Word){member->key->text, member->key->place}, member->value))
                return false;
            continue;
        }
        EACH (function, member->value->members) {
            Word subject = {format(reading->arena, "calls(%s)", function->key->text), function->key->place};
            if (!add_limit(reading, field, subject, function->value))
                return false;
        }
    }
    return true;
}
