#include "profile/limit_keys.h"

#include <strings.h>

static bool read_bound(KeyReader *reader, const Node *node, Limit *limit)
{
    LocatedText word;
    if (!read_string(reader, node, &word))
        return false;
    char *text = trimmed(reader->arena, word.text);
    limit->bound = word.text;
    if (limit->kind == LIMIT_GROWTH)
        return parse_growth_order(text, &limit->order) ||
               FAIL_AT(reader->error, node->place, "'%s' is not an order of growth; write " GROWTH_ORDERS, word.text);
    limit->relative = ends_with(text, "%");
    if (limit->relative)
        text[strlen(text) - 1] = '\0';
    bool lowers = limit->relative && *text == '-', raises = *text == '+';
    if (raises && !limit->relative)
        return FAIL_AT(reader->error, node->place,
                       "'%s' is ambiguous: write %s%% for a rise over the baseline, or %s for a highest count",
                       word.text, text, text + 1);
    text = trimmed(reader->arena, text + (lowers || raises));
    if (!parse_amount(text, &limit->amount) &&
        (limit->relative || !parse_amount_with_unit(text, &limit->amount, &limit->unit)))
        return FAIL_AT(reader->error, node->place,
                       "'%s' is not a limit; write a rise such as +2.5%%, a count such as 1500000 or 1.5M, or a size "
                       "or time such as 4MiB or 20ms",
                       word.text);
    limit->amount = lowers ? -limit->amount : limit->amount;
    return true;
}

/* What is in the brackets of "NAME(...)"; NULL for any other text. */
static const char *argument_of(Arena *arena, const char *text, const char *name)
{
    size_t length = strlen(name);
    if (strncasecmp(text, name, length) != 0 || text[length] != '(' || !ends_with(text, ")"))
        return NULL;
    return trimmed(arena, copy_bytes(arena, text + length + 1, strlen(text) - length - 2));
}

static void read_subject(Arena *arena, Limit *limit)
{
    char *text = trimmed(arena, limit->subject.text);
    char *slash = strrchr(text, '/');
    const char *function = argument_of(arena, text, "calls"), *event = argument_of(arena, text, "growth");
    limit->name = text;
    if (same_key(text, "calls")) {
        limit->kind = LIMIT_CALLS;
        limit->name = "calls";
    } else if (function) {
        limit->kind = LIMIT_FUNCTION_CALLS;
        limit->name = function;
    } else if (event || same_key(text, "growth")) {
        limit->kind = LIMIT_GROWTH;
        limit->name = event ? event : "";
    } else if (slash && same_key(trimmed(arena, slash + 1), "call")) {
        *slash = '\0';
        limit->kind = LIMIT_PER_CALL;
        limit->name = trimmed(arena, text);
    }
}

static bool have_same_subject(const Limit *a, const Limit *b)
{
    return a->kind == b->kind && (a->kind == LIMIT_FUNCTION_CALLS ? equal : same_key)(a->name, b->name);
}

/* A limit on the same subject is a duplicate in one file, and is overridden across `extends`. */
static bool add_limit(KeyReader *reader, Limits *limits, LocatedText subject, const Node *bound)
{
    enum { MAX_LIMITS = 1000 };
    Limit limit = {.subject = subject};
    read_subject(reader->arena, &limit);
    if (!read_bound(reader, bound, &limit))
        return false;
    EACH (old, *limits) {
        if (!have_same_subject(old, &limit))
            continue;
        if (old->subject.place.file == subject.place.file)
            return FAIL_AT(reader->error, subject.place, "duplicate limit '%s'; it is also on line %d", subject.text,
                           old->subject.place.line);
        *old = limit;
        return true;
    }
    PUSH(reader->arena, *limits, limit);
    return limits->count <= MAX_LIMITS || FAIL_AT(reader->error, subject.place, "more than %d limits", MAX_LIMITS);
}

bool limit_add_written(Arena *arena, const char *text, Profile *profile, Error *error)
{
    const char *mark = text + strlen(text);
    while (mark > text && !strchr(":=", mark[-1]))
        mark--;
    if (mark - text < 2)
        return FAIL(error, "a limit is written as in a profile, such as Ir:+1%% or Ir/call:1.5M, and not as '%s'",
                    text);
    Limits added = {0};
    LocatedText subject = {.text = trimmed(arena, copy_bytes(arena, text, (size_t)(mark - 1 - text)))};
    Node bound = {NODE_SCALAR, .text = trimmed(arena, mark)};
    if (!add_limit(&(KeyReader){arena, "--limit", error}, &added, subject, &bound))
        return false;
    EACH (region, profile->regions)
        KEEP_THOSE(region->limits, old, !have_same_subject(old, added.items));
    KEEP_THOSE(profile->limits, old, !have_same_subject(old, added.items));
    PUSH(arena, profile->limits, *AT(added, 0));
    return true;
}

bool read_limits(KeyReader *reader, const Node *node, void *field)
{
    if (!expect_map(reader, node))
        return false;
    EACH (member, node->members) {
        const char *kind = same_key(member->key->text, "calls")    ? "calls"
                           : same_key(member->key->text, "growth") ? "growth"
                                                                   : NULL;
        if (!kind || member->value->kind != NODE_MAP) {
            if (!add_limit(reader, field, (LocatedText){member->key->text, member->key->place}, member->value))
                return false;
            continue;
        }
        EACH (inner, member->value->members) {
            LocatedText subject = {format(reader->arena, "%s(%s)", kind, inner->key->text), inner->key->place};
            if (!add_limit(reader, field, subject, inner->value))
                return false;
        }
    }
    return true;
}
