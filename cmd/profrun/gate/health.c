#include "gate/health.h"

bool result_is_of_failure(const Record *record, const Result *result)
{
    EACH (listed, record->cases)
        if (listed->status && listed->status != STATUS_EMPTY_REGION && equal_or_null(result->case_name, listed->name))
            return true;
    /* A C suite does not say which of its tests has failed. */
    EACH (test, record->failed_tests) {
        const char *rest = after(result->name, *test);
        if (rest && (!*rest || (*rest == '/' && (result->case_name || result_is_of_runner(result)))))
            return true;
    }
    return false;
}

bool failure_spares_some(const Record *record)
{
    size_t partial = 0;
    EACH (region, record->regions)
        partial += result_is_of_failure(record, region);
    return partial < record->regions.count && !record->ending.interrupted &&
           (partial || record->has_cases || result_is_of_runner(record->regions.items));
}

/* The status of the first case that failed. An empty region counts only if nothing worse happened. */
static int status_of_cases(const Record *record)
{
    int status = 0;
    EACH (listed, record->cases)
        if (listed->status != 0 && (status == 0 || status == STATUS_EMPTY_REGION))
            status = listed->status;
    return status;
}

static int status_of_ending(Ending ending)
{
    if (ending.timed_out)
        return STATUS_TIMED_OUT;
    if (ending.stopped)
        return STATUS_FAILED;
    return ending.signal ? -ending.signal : ending.code;
}

static int status_of_regions(const Record *record)
{
    EACH (region, record->regions)
        if (result_failed(region))
            return STATUS_EMPTY_REGION;
    return 0;
}

static int first_failure(int a, int b, int c)
{
    return a ? a : b ? b : c;
}

Health health_of(const Record *record)
{
    int of_cases = status_of_cases(record), of_ending = status_of_ending(record->ending),
        of_regions = status_of_regions(record), of_missing = record->missing.count ? STATUS_FAILED : 0;
    bool has_failed_case = of_cases != 0 && of_cases != STATUS_EMPTY_REGION;
    int run_status = first_failure(of_cases, of_ending, of_regions);
    /* A case's status follows the shell's convention: 128 plus the number of the signal. */
    if (record->ending.signal && of_cases == STATUS_SIGNAL_BASE + record->ending.signal)
        run_status = -record->ending.signal;
    return (Health){.is_partial = of_missing || has_failed_case || of_ending || record->ending.interrupted,
                    .run_status = run_status,
                    .merge_status = first_failure(of_missing, of_cases, of_regions)};
}

static const char *those(Arena *arena, const char *noun, Strings names, const char *what_happened)
{
    return format(arena, "the %s%s %s %s", noun, names.count > 1 ? "s" : "", join_some_quoted(arena, names, 3),
                  what_happened);
}

const char *describe_failure(Arena *arena, const Record *record)
{
    Strings cases = {0}, empty = {0};
    EACH (listed, record->cases)
        if (listed->status && listed->status != STATUS_EMPTY_REGION)
            PUSH(arena, cases, listed->name);
    EACH (region, record->regions)
        if (result_failed(region))
            PUSH(arena, empty, region->name);
    if (record->failed_tests.count)
        return those(arena, "test", record->failed_tests, "failed");
    if (cases.count)
        return those(arena, "case", cases, "failed");
    if (!ending_is_clean(record->ending))
        return record->ending.timed_out || record->ending.stopped ? "the program was stopped" : "the program failed";
    if (record->ending.interrupted)
        return "the run was interrupted";
    if (record->missing.count)
        return "a rank or a shard is missing";
    return empty.count ? those(arena, "region", empty, "measured nothing") : NULL;
}
