#include "run/runners/expectation.h"

#include <regex.h>

#include "base/text_file.h"
#include "launch/signals.h"

/* In CMake's regular expressions, braces are literal, and a backslash only escapes the next character. */
static const char *as_posix(Arena *arena, const char *pattern)
{
    Text posix = {.arena = arena};
    for (const char *at = pattern; *at; at++) {
        const char *end = *at == '[' && at[1] && at[2] ? strchr(at + 2 + (at[1] == '^'), ']') : NULL;
        bool is_quoted = *at == '\\' && at[1];
        at += is_quoted;
        if ((is_quoted && strchr(".[\\()*+?|^$", *at)) || *at == '{')
            text_add_char(&posix, '\\');
        text_add_bytes(&posix, at, end ? (size_t)(end - at) + 1 : 1);
        at = end ? end : at;
    }
    return text_string(&posix);
}

static const char *find_match(Arena *arena, Strings patterns, const char *output)
{
    EACH (pattern, patterns) {
        regex_t compiled;
        if (regcomp(&compiled, as_posix(arena, *pattern), REG_EXTENDED | REG_NOSUB) != 0)
            continue;
        bool matches = regexec(&compiled, output, 0, NULL, 0) == 0;
        regfree(&compiled);
        if (matches)
            return *pattern;
    }
    return NULL;
}

typedef struct {
    int64_t planned, ran, skipped; /* `planned` is -1 if the output has no plan line */
    const char *failure;
} Tap;

static Tap read_tap(Arena *arena, const char *output)
{
    Tap tap = {.planned = -1};
    Strings lines = split_lines(arena, output);
    EACH (line, lines) {
        bool is_failure = starts_with(*line, "not ok"),
             is_result = is_failure || (after(*line, "ok") && !is_word((*line)[2]));
        const char *comment = strchr(*line, '#'),
                   *directive = lower_case(arena, trimmed(arena, comment ? comment + 1 : ""));
        tap.ran += is_result;
        tap.skipped += is_result && starts_with(directive, "skip");
        if (starts_with(*line, "1.."))
            tap.planned = strtoll(*line + strlen("1.."), NULL, 10);
        if ((is_failure && !starts_with(directive, "todo")) || starts_with(*line, "Bail out!"))
            tap.failure = tap.failure ? tap.failure : *line;
    }
    if (!tap.failure && tap.planned >= 0 && tap.planned != tap.ran)
        tap.failure = format(arena, "1..%lld", (long long)tap.planned);
    return tap;
}

/* Why the test's ending or output is a failure; or NULL. */
static const char *find_fault(Arena *arena, const Expectation *expected, Ending ending, const char *output, Tap tap)
{
    const char *forbidden = find_match(arena, expected->fail_patterns, output);
    if (ending.signal)
        return format(arena, "it died of %s", signal_name(arena, ending.signal));
    if (forbidden)
        return format(arena, "its output matches '%s'", forbidden);
    if (expected->pass_patterns.count)
        return find_match(arena, expected->pass_patterns, output)
                   ? NULL
                   : format(arena, "its output does not match %s", join_some_quoted(arena, expected->pass_patterns, 3));
    if (ending.code)
        return format(arena, "it exited with %d", ending.code);
    return tap.failure ? format(arena, "it reported '%s'", tap.failure) : NULL;
}

TestOutcome judge_test(Arena *arena, const Expectation *expected, Ending ending, const char *output, const char **why)
{
    Tap tap = expected->is_tap ? read_tap(arena, output) : (Tap){0};
    *why = ending.timed_out ? "its time-out passed" : ending.stopped;
    if (*why)
        return TEST_FAILED;
    if (!ending.signal && ((expected->has_skip_status && ending.code == expected->skip_status) ||
                           find_match(arena, expected->skip_patterns, output)))
        return TEST_SKIPPED;
    *why = find_fault(arena, expected, ending, output, tap);
    if (!*why && expected->is_tap && tap.skipped == tap.ran)
        return TEST_SKIPPED;
    bool is_error = (ending.signal && !expected->may_crash) || (ending.code && ending.code == expected->error_status);
    if (!is_error && (*why != NULL) == expected->fails)
        return TEST_PASSED;
    *why = *why ? *why : "it was expected to fail";
    return TEST_FAILED;
}

bool needs_whole_run(const Expectation *expected)
{
    return expected->fails || expected->is_tap || expected->pass_patterns.count;
}
