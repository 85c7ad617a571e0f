#include "run/harness/listing.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/text_file.h"
#include "base/unicode.h"
#include "launch/signals.h"
#include "profgrind/exchange.h"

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
    const char *cut =
        syntax->longest && strlen(name) > syntax->longest ? strstr(name + syntax->longest - 3, "...") : NULL;
    for (; *name; name++) {
        if (name == cut) {
            text_add(filter, ".*");
            return;
        }
        text_add(filter, strchr(syntax->escaped, *name) ? "\\" : "");
        text_add_char(filter, strchr(syntax->unknown, *name) ? '?' : *name);
    }
}

Strings filter_for(const SuiteCommand *command, ListedTests tests)
{
    Arena *arena = command->arena;
    const FilterSyntax *syntax = &command->suite->filter;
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

const char *filter_word(const SuiteCommand *command, const char *name)
{
    Strings words = filter_for(command, (ListedTests){&(ListedTest){.own_name = name}, 1, 0});
    return *AT(words, words.count - 1);
}

/* The alarm survives exec, and so enforces the time-out. */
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

static bool run_program(const SuiteCommand *command, Strings words, Captured *captured, Error *error)
{
    Arena *arena = command->arena;
    const Program *program = command->job->program;
    Spawn spawn = {.argv = as_argv(arena, words),
                   .path = path_absolute(arena, program->path),
                   .environment = program->environment,
                   .cwd = program->cwd,
                   .before_exec = prepare_child,
                   .self = command->job->profile};
    return process_capture(arena, spawn, false, captured, error);
}

bool passes_whole(const SuiteCommand *command)
{
    Captured captured;
    Error ignored;
    return run_program(command, command_to_run(command, command->filters, 1), &captured, &ignored) &&
           captured.status == 0;
}

static bool run_listing(const SuiteCommand *command, Strings filter, Listing *listing, Error *error)
{
    Arena *arena = command->arena;
    const Program *program = command->job->program;
    *listing = (Listing){
        .command = joined(arena, joined(arena, command->kept, split(arena, command->suite->to_list, ' ')), filter)};
    if (!run_program(command, listing->command, &listing->captured, error))
        return false;
    listing->lines = split(arena, listing->captured.output, '\n');
    KEEP_THOSE(listing->lines, line, **line && !table_get(&command->noise, &(Name){intern(*line)}));
    int status = listing->captured.status;
    bool has_timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    return !has_timed_out ||
           FAIL_WITH(error, STATUS_TIMED_OUT, "the time-out passed while %s listed its tests", program->name);
}

/* A non-zero status need not mean failure: Catch2 version 2 exits with the number of tests that it listed. */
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
    ListedTests none = {&(ListedTest){.own_name = ANY_TEST}, 1, 0};
    Listing listing;
    if (!run_listing(command, filter_for(command, none), &listing, error))
        return false;
    EACH (line, listing.lines)
        table_add(arena, &command->noise, &(Name){intern(*line)});
    return true;
}

/* If the runner's name for the command is already this test's name, it is not repeated as a prefix. */
static const char *with_prefix(Arena *arena, const Profile *profile, const char *name)
{
    const TestPrefix *own = table_get(&profile->test_prefixes, &(Name){intern(name)});
    const char *prefix = own ? own->prefix : profile->test_prefix;
    return equal(prefix, format(arena, "%s/", name)) ? name : format(arena, "%s%s", prefix, *name ? name : "(unnamed)");
}

ListedTests name_regions(Arena *arena, const Profile *profile, Strings names)
{
    Table namesakes = TABLE(Name, Namesakes);
    ListedTests tests = {0};
    EACH (name, names)
        ((Namesakes *)table_put(arena, &namesakes, &(Name){intern(*name)}))->count++;
    EACH (name, names) {
        Namesakes *known = table_get(&namesakes, &(Name){intern(*name)});
        const char *plain = with_prefix(arena, profile, *name), *region = plain;
        /* Another test may really be named "NAME (2)", so such numbers are skipped. */
        while (++known->seen > 1 && (region = format(arena, "%s (%zu)", plain, known->seen)) &&
               table_get(&namesakes, &(Name){intern(format(arena, "%s (%zu)", *name, known->seen))}))
            continue;
        PUSH(arena, tests, (ListedTest){intern(as_utf8(arena, region)), *name, .namesakes = known->count});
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

bool check_number_of_tests(Arena *arena, const char *program, ListedTests tests, Error *error)
{
    return tests.count <= MAX_TESTS ||
           FAIL(error, "%s has %s, and the limit is %s; choose some with the suite's own filter", program,
                counted(arena, (int64_t)tests.count, "test"), with_commas(arena, MAX_TESTS));
}

bool list_tests(const SuiteCommand *command, ListedTests *tests, Error *error)
{
    Strings names;
    if (!list_names(command, command->filters, &names, error) || !drop_ignored(command, &names, error))
        return false;
    *tests = name_regions(command->arena, command->job->profile, names);
    EACH (test, *tests)
        test->may_be_ignored = command->suite->may_ignore && command->suite->may_ignore(test->own_name);
    return check_number_of_tests(command->arena, command->job->program->name, *tests, error);
}

/* `lacked` gets a wanted test that the filter does not run; or NULL. */
static bool list_running(const SuiteCommand *command, ListedTests wanted, Strings filter, ListedTests *running,
                         const ListedTest **lacked, Error *error)
{
    Strings names;
    if (!list_names(command, filter, &names, error) || !drop_ignored(command, &names, error))
        return false;
    *running = name_regions(command->arena, command->job->profile, names);
    Table places = TABLE(Name, Name);
    EACH (test, *running)
        table_add(command->arena, &places, &test->name);
    *lacked = NULL;
    EACH (test, wanted) {
        uint32_t place = table_find(&places, &test->name);
        if (place == NO_ROW || AT(*running, place)->namesakes != test->namesakes)
            *lacked = test;
        else
            *AT(*running, place) = *test;
    }
    return true;
}

/* If the suite's filter syntax cannot express a name, the process runs all the tests that the user asked for. */
bool choose_tests(const SuiteCommand *command, ListedTests wanted, bool takes_all, Strings *filter,
                  ListedTests *running, Error *error)
{
    const ListedTest *lacked;
    Error ignored;
    *filter = filter_for(command, wanted);
    if (!takes_all && list_running(command, wanted, *filter, running, &lacked, &ignored) && !lacked)
        return true;
    *filter = command->filters;
    return list_running(command, wanted, *filter, running, &lacked, error) &&
           (!lacked || FAIL(error,
                            "the suite listed the test '%s' at first, but not when asked again; give each test a name "
                            "that is the same in every run",
                            lacked->name));
}

Strings command_to_run(const SuiteCommand *command, Strings filter, int64_t runs)
{
    Arena *arena = command->arena;
    const Suite *suite = command->suite;
    Strings words = joined(arena, command->kept, split(arena, suite->to_run, ' ')),
            seed = split(arena, suite->to_seed ? suite->to_seed : "", ' ');
    bool has_seed = false;
    EACH (word, command->kept)
        has_seed |= seed.count && starts_with(*word, seed.items[0]);
    if (!has_seed)
        words = joined(arena, words, seed);
    if (suite->benchmarks && suite->benchmarks->to_repeat)
        PUSH(arena, words, format(arena, "%s%lld", suite->benchmarks->to_repeat, (long long)runs));
    return joined(arena, words, filter);
}
