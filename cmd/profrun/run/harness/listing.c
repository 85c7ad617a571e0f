#include "run/harness/listing.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/text_file.h"
#include "base/unicode.h"
#include "launch/signals.h"

typedef struct {
    Name name;
    size_t count, seen;
} Namesakes;

static bool is_among(const char *words, const char *word)
{
    SCRATCH(arena);
    return words && strings_contain(split(&arena, words, ' '), word);
}

static Strings joined(Arena *arena, Strings first, Strings second)
{
    Strings both = {0};
    EACH (word, first)
        PUSH(arena, both, *word);
    EACH (word, second)
        PUSH(arena, both, *word);
    return both;
}

static void sort_arguments(SuiteCommand *command)
{
    Arena *arena = command->arena;
    const SuiteOptions *options = &command->suite->options;
    Strings arguments = command->arguments, dropped = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        const char *word = arguments.items[i], *option = copy_bytes(arena, word, strcspn(word, "="));
        bool is_filter = *word == '-' ? is_among(options->filters, option) : options->has_operands;
        Strings *list = is_filter                               ? &command->filters
                        : is_among(options->overridden, option) ? &dropped
                                                                : &command->kept;
        command->is_filtered |= is_filter || is_among(options->narrowing, option);
        PUSH(arena, *list, word);
        if (is_among(options->valued, word) && i + 1 < arguments.count)
            PUSH(arena, *list, arguments.items[++i]);
    }
}

static void add_spelled(Text *filter, const FilterSyntax *syntax, const char *name)
{
    for (; *name; name++) {
        text_add(filter, strchr(syntax->escaped, *name) ? "\\" : "");
        text_add_char(filter, strchr(syntax->unknown, *name) ? '?' : *name);
    }
}

static Strings filter_for(Arena *arena, const FilterSyntax *syntax, ListedTests tests)
{
    Strings words = {0};
    if (!syntax->between) {
        PUSH(arena, words, syntax->before);
        EACH (test, tests)
            PUSH(arena, words, test->own_name);
        return words;
    }
    Text filter = {.arena = arena};
    EACH (test, tests) {
        text_add(&filter, test == tests.items ? syntax->before : syntax->between);
        add_spelled(&filter, syntax, test->own_name);
    }
    text_add(&filter, syntax->after);
    PUSH(arena, words, text_string(&filter));
    return words;
}

/* An alarm outlasts exec. */
static void prepare_child(const void *profile)
{
    signals_restore(NULL);
    alarm((unsigned)ceil(((const Profile *)profile)->timeout));
}

typedef struct {
    Strings command;
    Captured captured;
    Strings lines;
} Listing;

static bool run_listing(const SuiteCommand *command, Strings filter, Listing *listing, Error *error)
{
    Arena *arena = command->arena;
    const Program *program = command->job->program;
    *listing = (Listing){
        .command = joined(arena, joined(arena, command->kept, split(arena, command->suite->to_list, ' ')), filter)};
    Spawn spawn = {.argv = as_argv(arena, listing->command),
                   .path = path_absolute(arena, program->path),
                   .environment = program->environment,
                   .cwd = program->cwd,
                   .before_exec = prepare_child,
                   .self = command->job->profile};
    if (!process_capture(arena, spawn, false, &listing->captured, error))
        return false;
    listing->lines = split(arena, listing->captured.output, '\n');
    KEEP_THOSE(listing->lines, line, **line && !table_get(&command->noise, &(Name){intern(*line)}));
    int status = listing->captured.status;
    bool has_timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    return !has_timed_out ||
           FAIL_WITH(error, STATUS_TIMED_OUT, "the time-out passed while %s listed its tests", program->name);
}

/* A status says little by itself: Catch2 version 2 exits with the number of its tests. */
static bool list_names(const SuiteCommand *command, Strings filter, Strings *names, Error *error)
{
    Arena *arena = command->arena;
    Listing listing;
    if (!run_listing(command, filter, &listing, error))
        return false;
    *names = command->suite->read_names(arena, listing.lines, command->arguments);
    const Captured *captured = &listing.captured;
    if (captured->status == 0 || (names->count && WIFEXITED(captured->status)))
        return true;
    return FAIL(error, "%s did not list its tests: `%s` ended with %s\n%s", command->job->program->name,
                shell_words(arena, listing.command), process_ending(arena, captured->status),
                last_lines(arena, *captured->errors ? captured->errors : captured->output));
}

bool suite_command_open(Arena *arena, const Suite *suite, const Job *job, SuiteCommand *command, Error *error)
{
    *command = (SuiteCommand){arena, suite, job, .noise = TABLE(Name, Name)};
    command->arguments = (Strings){job->command.items + 1, job->command.count - 1, 0};
    PUSH(arena, command->kept, job->command.items[0]);
    sort_arguments(command);
    EACH (variable, job->program->environment)
        command->is_filtered |=
            is_among(suite->options.variables, copy_bytes(arena, *variable, strcspn(*variable, "=")));
    ListedTests none = {&(ListedTest){.own_name = "no_test_has_this_name"}, 1, 0};
    Listing listing;
    if (!run_listing(command, filter_for(arena, &suite->filter, none), &listing, error))
        return false;
    EACH (line, listing.lines)
        table_add(arena, &command->noise, &(Name){intern(*line)});
    return true;
}

static ListedTests name_regions(Arena *arena, Strings names)
{
    Table namesakes = TABLE(Name, Namesakes);
    ListedTests tests = {0};
    EACH (name, names)
        ((Namesakes *)table_put(arena, &namesakes, &(Name){intern(*name)}))->count++;
    EACH (name, names) {
        Namesakes *known = table_get(&namesakes, &(Name){intern(*name)});
        const char *region = ++known->seen == 1 ? *name : format(arena, "%s (%zu)", *name, known->seen);
        PUSH(arena, tests, (ListedTest){intern(as_utf8(arena, region)), *name, known->count});
    }
    return tests;
}

static bool drop_ignored(const SuiteCommand *command, Strings *names, Error *error)
{
    Arena *arena = command->arena;
    const Suite *suite = command->suite;
    bool has_ignored = suite->to_list_ignored != NULL;
    EACH (argument, command->arguments)
        has_ignored &= !is_among(suite->runs_ignored, *argument);
    Strings ignored = {0};
    if (has_ignored && !list_names(command, split(arena, suite->to_list_ignored, ' '), &ignored, error))
        return false;
    KEEP_THOSE(*names, name, !strings_contain(ignored, *name));
    return true;
}

bool list_tests(const SuiteCommand *command, ListedTests *tests, Error *error)
{
    Strings names;
    if (!list_names(command, command->filters, &names, error) || !drop_ignored(command, &names, error))
        return false;
    *tests = name_regions(command->arena, names);
    return tests->count <= MAX_TESTS ||
           FAIL(error, "%s has %s, and the limit is %s; choose some with the suite's own filter",
                command->job->program->name, counted(command->arena, (int64_t)tests->count, "test"),
                with_commas(command->arena, MAX_TESTS));
}

static int64_t number_after(const char *name, const char *label)
{
    const char *found = label ? strstr(name, label) : NULL;
    int64_t number = found ? strtoll(found + strlen(label), NULL, 10) : 1;
    return MIN(MAX(number, 1), INT32_MAX);
}

bool needs_own_process(const Suite *suite, const ListedTest *test)
{
    SCRATCH(arena);
    Strings marks = split(&arena, suite->repetitions ? suite->repetitions : "", ' ');
    EACH (mark, marks)
        if (strstr(test->own_name, *mark))
            return true;
    return number_after(test->own_name, suite->threads) > 1;
}

static TestThreads threads_of(const Suite *suite, Tests tests)
{
    if (suite->has_thread_for_test)
        return tests.count == 1 ? TEST_THREADS_SPAWNED : TEST_THREADS_OWN;
    EACH (test, tests)
        if (test->threads > 1)
            return TEST_THREADS_OWN;
    return TEST_THREADS_ALL;
}

bool choose_tests(const SuiteCommand *command, ListedTests wanted, Strings *run, TestBatch *batch, Error *error)
{
    Arena *arena = command->arena;
    const Suite *suite = command->suite;
    Strings filter = filter_for(arena, &suite->filter, wanted), names;
    if (!list_names(command, filter, &names, error))
        return false;
    ListedTests listed = name_regions(arena, names);
    Table places = TABLE(Name, Name);
    *batch = (TestBatch){.reenters = suite->reenters, .may_repeat = suite->repetitions != NULL};
    EACH (test, listed) {
        int64_t threads = number_after(test->own_name, suite->threads);
        if (table_add(arena, &places, &test->name) != batch->tests.count)
            return FAIL(error, "two tests would be named '%s'; rename one", test->name);
        PUSH(arena, batch->tests,
             (Test){test->name, number_after(test->own_name, suite->iterations) * threads, .threads = threads});
    }
    EACH (test, wanted) {
        uint32_t place = table_find(&places, &test->name);
        if (place == NO_ROW || AT(listed, place)->namesakes != test->namesakes)
            return FAIL(error, "the suite lists '%s', but its filter cannot choose that test alone; rename it",
                        test->name);
        AT(batch->tests, place)->is_wanted = true;
    }
    batch->threads = threads_of(suite, batch->tests);
    *run = joined(arena, joined(arena, command->kept, split(arena, suite->to_run, ' ')), filter);
    return true;
}
