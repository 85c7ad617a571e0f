#include "run/harness/pairing.h"

typedef struct {
    const ListedTest *test;
    const char *report; /* NULL if the suite has not run it */
} Announced;
typedef VECTOR(Announced) Announcements;

const char *find_report(const Suite *suite, const char *output, const ListedTest *test)
{
    SCRATCH(arena);
    const Announcement *announcement = &suite->announcement;
    const char *found =
        strstr(output, format(&arena, "%s%s%s", announcement->before, test->own_name, announcement->after));
    return found ? found + strlen(announcement->before) : NULL;
}

/* Sorts by position in the output. Tests with no report come last. */
static int compare_reports(const void *a_pointer, const void *b_pointer)
{
    const Announced *a = a_pointer, *b = b_pointer;
    return a->report != b->report ? ORDER((uintptr_t)a->report - 1, (uintptr_t)b->report - 1) : ORDER(a->test, b->test);
}

/* A suite with sections prints a section's name just as it prints a test's, so its tests are looked for only in the
 * listed order. So are tests that share a name. */
static Announcements find_announcements(const Harness *harness, ListedTests tests, const char *output)
{
    Announcements found = {0};
    const char *latest = output;
    EACH (test, tests) {
        const char *report = find_report(harness->suite, latest, test);
        latest = report ? report : latest;
        if (!report && !harness->suite->reenters && test->namesakes == 1)
            report = find_report(harness->suite, output, test);
        PUSH(harness->arena, found, (Announced){test, report});
    }
    SORT(found, compare_reports);
    return found;
}

static PairedTests slice_output(const Harness *harness, Announcements announced)
{
    PairedTests paired = {0};
    size_t before = strlen(harness->suite->announcement.before);
    for (size_t i = 0; i < announced.count; i++) {
        const char *report = announced.items[i].report,
                   *next = i + 1 < announced.count ? announced.items[i + 1].report : NULL;
        const char *own = !report ? ""
                          : next  ? copy_bytes(harness->arena, report - before, (size_t)(next - report))
                                  : report - before;
        PUSH(harness->arena, paired, (PairedTest){.test = announced.items[i].test, .output = own});
    }
    return paired;
}

/* A test may be skipped before its body begins, or inside it, and the output does not say which. With `takes_skipped`,
 * every skipped test is taken to have begun. */
static bool has_begun(const Harness *harness, const PairedTest *paired, bool takes_skipped)
{
    const char *skipping = harness->suite->skipping;
    return *paired->output && (takes_skipped || !skipping || !strstr(paired->output, skipping));
}

static size_t count_begun(const Harness *harness, PairedTests paired, bool takes_skipped)
{
    size_t count = 0;
    EACH (test, paired)
        count += has_begun(harness, test, takes_skipped);
    return count;
}

/* Renames the results of one test, from index `next` on. Results are in the order in which the tests ran, so this
 * returns the index of the next test's first result. */
static size_t name_results(Harness *harness, Measurement *measurement, size_t next, const char *number, Name name)
{
    for (; next < measurement->regions.count && test_of_result(&measurement->regions.items[next]) == number; next++)
        measurement_move_to_test(harness->arena, measurement, &measurement->regions.items[next], name);
    return next;
}

bool pair_tests(Harness *harness, ListedTests tests, const char *output, Measurement *measurement, PairedTests *paired)
{
    *paired = slice_output(harness, find_announcements(harness, tests, output));
    bool takes_skipped = count_begun(harness, *paired, true) == measurement->tests.count,
         agrees = count_begun(harness, *paired, takes_skipped) == measurement->tests.count;
    if (!agrees) {
        measurement_release(measurement);
        measurement->regions.count = measurement->caveats.count = 0;
    }
    size_t runs = 0, results = 0;
    EACH (test, *paired) {
        if (agrees && has_begun(harness, test, takes_skipped)) {
            test->run = *AT(measurement->tests, runs);
            results =
                name_results(harness, measurement, results, measurement->tests.items[runs++].name, test->test->name);
        } else if (!harness->has_functions) {
            PUSH(harness->arena, measurement->regions,
                 (Result){.name = test->test->name,
                          .events = harness->setup.plan.events,
                          .why_empty =
                              agrees ? NEVER_RAN
                                     : "it shares a process with other tests, and the number of tests that the suite "
                                       "reported differs from the number that began, so they cannot be told apart"});
        }
        test->run.name = test->test->name;
    }
    return agrees;
}
