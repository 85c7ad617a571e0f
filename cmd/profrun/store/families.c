#include "store/families.h"

#include "base/unicode.h"

#define SEPARATORS "/[]<>(),:=- "

/* A family that a result could belong to, with the size that the result would have there. */
typedef struct {
    Name family;
    Sized member;
} Candidate;
typedef VECTOR(Candidate) Candidates;

static Name name_without_size(Arena *arena, const Result *result)
{
    const char *dash = strrchr(result->case_name, '-'), *own = result_own_name(result);
    return intern(dash ? format(arena, "%.*s/%s", (int)(dash - result->case_name), result->case_name, own) : own);
}

/* The length of the number that starts at `at` in a test's name. It is 0 unless the number is delimited by separators,
 * and also if it is a setting of the suite, such as /threads:4. */
static size_t number_at(const char *name, const char *at)
{
    static const char *const settings[] = {"/threads:", "/iterations:", "/repeats:", "/min_time:", "/min_warmup_time:"};
    enum { MAX_DIGITS = 15 };
    size_t length = strspn(at, "0123456789");
    if (at == name || !strchr(SEPARATORS, at[-1]) || !strchr(SEPARATORS, at[length]) || length > MAX_DIGITS)
        return 0;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if ((size_t)(at - name) >= strlen(settings[i]) && starts_with(at - strlen(settings[i]), settings[i]))
            return 0;
    return length;
}

/* The name with a placeholder in place of the size at `number`. With `takes_equals`, later numbers of the same value
 * are replaced too, as in BM_multiply/64/64. */
static Name pattern_of(Arena *arena, const char *name, const char *number, bool takes_equals)
{
    Text pattern = {.arena = arena};
    size_t length = number_at(name, number);
    for (const char *at = name; *at;) {
        bool is_size = at == number ||
                       (takes_equals && at > number && number_at(name, at) == length && !strncmp(at, number, length));
        text_add_bytes(&pattern, is_size ? SIZE_PLACEHOLDER : at, is_size ? strlen(SIZE_PLACEHOLDER) : 1);
        at += is_size ? length : 1;
    }
    return intern(text_string(&pattern));
}

static void add_candidates(Arena *arena, const Result *result, Candidates *candidates)
{
    if (result->size && result->case_name)
        PUSH(arena, *candidates, (Candidate){name_without_size(arena, result), {result->size, result}});
    for (const char *at = result->name; result->harness && *at; at++) {
        if (!number_at(result->name, at))
            continue;
        Sized member = {strtoll(at, NULL, 10), result};
        Name alone = pattern_of(arena, result->name, at, false),
             with_equals = pattern_of(arena, result->name, at, true);
        PUSH(arena, *candidates, (Candidate){alone, member});
        if (with_equals != alone)
            PUSH(arena, *candidates, (Candidate){with_equals, member});
    }
}

static int compare_members(const void *a, const void *b)
{
    return ORDER(((const Sized *)a)->size, ((const Sized *)b)->size);
}

/* googletest numbers its parameterized tests 0, 1, 2 and so on. Such indexes are not sizes. */
static bool is_numbered_in_turn(const Family *family)
{
    for (size_t i = 1; i < family->members.count; i++)
        if (family->members.items[i].size == 0 || family->members.items[i].size > (int64_t)i)
            return false;
    return family->members.items[0].size == 0;
}

static Name shown_name(Name pattern)
{
    static const char *const endings[] = {"/" SIZE_PLACEHOLDER, "[" SIZE_PLACEHOLDER "]"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_with(pattern, endings[i]) && strlen(strstr(pattern, SIZE_PLACEHOLDER)) < strlen(endings[i]))
            return intern_bytes(pattern, strlen(pattern) - strlen(endings[i]));
    return pattern;
}

/* A test with several numbers in its name could belong to several families. It goes to the largest. */
Families families_of(Arena *arena, const Record *record)
{
    SCRATCH(scratch);
    Candidates candidates = {0};
    Table family_sizes = TABLE(Name, Family), chosen = TABLE(Name, Family);
    EACH (result, record->regions)
        add_candidates(&scratch, result, &candidates);
    EACH (candidate, candidates)
        ((Family *)table_put(&scratch, &family_sizes, &candidate->family))->members.count++;
    for (size_t i = 0; i < candidates.count;) {
        const Candidate *best = &candidates.items[i];
        for (; i < candidates.count && candidates.items[i].member.result == best->member.result; i++)
            if (((Family *)table_put(&scratch, &family_sizes, &candidates.items[i].family))->members.count >
                ((Family *)table_put(&scratch, &family_sizes, &best->family))->members.count)
                best = &candidates.items[i];
        Family *family = table_put(&scratch, &chosen, &best->family);
        PUSH(arena, family->members, best->member);
    }
    Families families = {0};
    EACH_ROW (Family, family, chosen) {
        SORT(family->members, compare_members);
        bool is_of_suite = !AT(family->members, 0)->result->size;
        if (is_of_suite && is_numbered_in_turn(family))
            continue;
        int64_t previous = 0;
        KEEP_THOSE(family->members, member, member->size > previous && (previous = member->size));
        family->name = is_of_suite ? shown_name(family->name) : family->name;
        if (family->members.count > is_of_suite)
            PUSH(arena, families, *family);
    }
    return families;
}

const char *why_sizes_fall_short(Arena *arena, const Family *family)
{
    size_t count = family->members.count;
    int64_t smallest = family->members.items[0].size, largest = family->members.items[count - 1].size;
    const char *example = format(arena, "such as %lld, %lld, %lld and %lld", (long long)smallest, 2LL * smallest,
                                 4LL * smallest, 8LL * smallest);
    if (count < MIN_SIZES)
        return format(arena, "it has only %s, and fitting an order needs at least four, %s",
                      counted(arena, (int64_t)count, "size"), example);
    if (largest / MIN_RANGE < smallest)
        return format(arena, "its largest size must be at least eight times its smallest, with sizes %s", example);
    return NULL;
}

static const char *why_unfitted(Arena *arena, const StoredRun *run, const Family *family, const Metric *metric)
{
    if (metric->is_rate || metric->unit == UNIT_NANOSECONDS)
        return format(arena, "%s is not an exact count, so no order is fitted to it; measure Ir or the heap",
                      metric->name);
    if (run->is_baseline)
        return "a baseline keeps no call graph, so no order is fitted to it; give the run's folder";
    EACH (member, family->members)
        if (member->result->why_empty)
            return format(arena, "it measured nothing at the size %s; choose sizes at which it runs",
                          with_commas(arena, member->size));
    return why_sizes_fall_short(arena, family);
}

static bool add_member(const StoredRun *run, Result member, const Events *events, Samples *samples, Error *error)
{
    Costs costs = {0};
    bool ok = stored_run_load(run, &member, KEEP_LINES, &costs, error) &&
              (events_equal(&costs.events, events) ||
               FAIL(error, "region '%s' counts different events from those at the largest size", member.name));
    if (ok)
        samples_add(samples, &costs, &member.tally.routines);
    costs_release(&costs);
    return ok;
}

bool family_growth(Arena *arena, const StoredRun *run, const Family *family, const char *event, Growth *growth,
                   Error *error)
{
    SCRATCH(scratch);
    const Events *events = &largest_member(family)->events;
    const Metric *metric =
        metric_find(&scratch, metrics_for(&scratch, events), event ? event : events->names[0], error);
    *growth = (Growth){.problem = metric ? why_unfitted(arena, run, family, metric) : NULL};
    if (!metric || growth->problem)
        return metric != NULL;
    int64_t *sizes = NEW(&scratch, int64_t, family->members.count);
    for (size_t i = 0; i < family->members.count; i++)
        sizes[i] = family->members.items[i].size;
    Ladder ladder = ladder_of(sizes, family->members.count);
    Samples samples = samples_begin(&scratch, metric, &run->record.own_code);
    for (size_t i = 0; i < ladder.count; i++)
        if (!add_member(run, *AT(family->members, ladder.chosen[i])->result, events, &samples, error))
            return false;
    *growth = growth_of_samples(arena, ladder, &samples);
    return true;
}

const SourceText *growing_line_source(const StoredRun *run, const GrowingLine *line)
{
    SCRATCH(arena);
    return table_get(&run->record.sources, &(Name){intern(as_utf8(&arena, line->place.file))});
}

bool is_family_of_test(const char *family, const char *test)
{
    SCRATCH(arena);
    Candidates candidates = {0};
    add_candidates(&arena, &(Result){.name = test, .harness = ""}, &candidates);
    EACH (candidate, candidates)
        if (equal(shown_name(candidate->family), family))
            return true;
    return false;
}
