#include "render/tables/failures.h"

#include "base/unicode.h"

enum { MAX_TEXT_LENGTH = 140, REGIONS_NAMED = 3 };

typedef struct {
    Name file, function;
    int64_t line;
} CulpritKey;

static CulpritKey key_of(const Culprit *culprit)
{
    return (CulpritKey){culprit->file, culprit->file && culprit->line ? NULL : culprit->function, culprit->line};
}

/* A generated line may have any length. */
static const char *quoted_line(Arena *arena, const Culprit *culprit)
{
    const char *text = source_line(arena, culprit->text, culprit->line);
    if (!text || !*text)
        return NULL;
    return format(arena, "  %s %s", culprit->is_edited ? "edited:" : "line:",
                  replaced(arena, cut_to_bytes(arena, text, MAX_TEXT_LENGTH), "\t", " "));
}

static void add_details(Arena *arena, Failure *failure, size_t most, Table *told, Strings *explained)
{
    const LimitResult *worst = *AT(failure->excesses, 0);
    size_t shown = 0;
    EACH (culprit, worst->culprits) {
        CulpritKey key = key_of(culprit);
        uint32_t known = told->count;
        if (shown == most || (table_add(arena, told, &key) < known && shown))
            continue;
        PUSH(arena, failure->details, culprit->summary);
        const char *text = told->count > known && (culprit->is_edited || !shown) ? quoted_line(arena, culprit) : NULL;
        if (text)
            PUSH(arena, failure->details, text);
        shown++;
    }
    EACH (result, failure->excesses)
        if ((*result)->explanation && !strings_contain(*explained, (*result)->explanation)) {
            PUSH(arena, *explained, (*result)->explanation);
            PUSH(arena, failure->details,
                 *result == worst ? worst->explanation
                                  : format(arena, "in '%s', %s", (*result)->region, (*result)->explanation));
            break;
        }
}

static bool blames_edit(const LimitResult *result)
{
    return result->culprits.count && result->culprits.items[0].is_edited;
}

Failures group_failures(Arena *arena, const Comparison *comparison, size_t most, size_t culprits)
{
    Failures failures = {0};
    Table groups = TABLE(CulpritKey, CulpritKey), told = TABLE(CulpritKey, CulpritKey);
    Strings explained = {0};
    Excesses excesses = rank_excesses(arena, comparison);
    for (int pass = 0; pass < 2; pass++)
        EACH (item, excesses) {
            const LimitResult *result = *item;
            if (blames_edit(result) == pass)
                continue;
            CulpritKey key = result->culprits.count ? key_of(result->culprits.items)
                                                    : (CulpritKey){.function = result->limit->subject.text, .line = -1};
            uint32_t row = table_add(arena, &groups, &key);
            if (row == failures.count)
                PUSH(arena, failures, (Failure){0});
            PUSH(arena, AT(failures, row)->excesses, result);
        }
    for (size_t i = 0; i < MIN(failures.count, most); i++)
        add_details(arena, &failures.items[i], culprits, &told, &explained);
    return failures;
}

const char *excess_text(Arena *arena, const LimitResult *result)
{
    return format(arena, "limit exceeded: region '%s': %s", result->region, result->text);
}

const char *failure_others(Arena *arena, const Failure *failure)
{
    Excesses others = {failure->excesses.items + 1, failure->excesses.count - 1, 0};
    return others.count
               ? format(arena, "the same cause exceeds %s, in %s", counted(arena, (int64_t)others.count, "more limit"),
                        join_some_quoted(arena, regions_of(arena, others), REGIONS_NAMED))
               : NULL;
}

const char *failures_left_out(Arena *arena, Failures failures, size_t first)
{
    int64_t count = 0;
    for (size_t i = first; i < failures.count; i++)
        count += (int64_t)failures.items[i].excesses.count;
    return format(arena, "and %s, for other causes", counted(arena, count, "more limit"));
}
