#include "run/harness/name_readers.h"

Strings read_lines(Arena *arena, Strings lines, Strings arguments)
{
    (void)arena, (void)arguments;
    return lines;
}

/* A line for each test suite, and an indented one for each of its tests. Either may end in a comment. */
Strings read_googletest(Arena *arena, Strings lines, Strings arguments)
{
    Strings names = {0};
    const char *suite = "";
    (void)arguments;
    EACH (line, lines) {
        const char *comment = strstr(*line, "  # "),
                   *text = comment ? copy_bytes(arena, *line, comment - *line) : *line;
        if (!starts_with(text, "  ")) {
            suite = text;
            continue;
        }
        if (ends_with(suite, "."))
            PUSH(arena, names, format(arena, "%s%s", suite, text + 2));
    }
    return names;
}

bool is_disabled_in_googletest(const char *name)
{
    return starts_with(name, "DISABLED_") || strstr(name, "/DISABLED_") || strstr(name, ".DISABLED_");
}

/* doctest's listing is read as XML, since its plain listing cannot show a name that is empty or has several lines. */
Strings read_doctest(Arena *arena, Strings lines, Strings arguments)
{
    static const char *const entities[][2] = {{"&quot;", "\""}, {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}};
    Strings names = {0};
    (void)arguments;
    for (const char *at = join(arena, lines, "\n"); (at = strstr(at, "<TestCase ")); at++) {
        const char *value = after(at, "<TestCase name=\""),
                   *name = value ? copy_bytes(arena, value, strcspn(value, "\"")) : "";
        for (size_t i = 0; i < COUNT_OF(entities); i++)
            name = replaced(arena, name, entities[i][0], entities[i][1]);
        PUSH(arena, names, name);
    }
    return names;
}

/* Catch2 quotes a name that begins with `#`, which would be a comment in a file of test names. */
Strings read_catch2(Arena *arena, Strings lines, Strings arguments)
{
    (void)arguments;
    EACH (line, lines)
        if (starts_with(*line, "\"#") && ends_with(*line, "\""))
            *line = copy_bytes(arena, *line + 1, strlen(*line) - 2);
    return lines;
}

/* "NAME: KIND" */
static Strings names_of_kinds(Arena *arena, Strings lines, const char *kinds)
{
    Strings names = {0}, wanted = split(arena, kinds, ' ');
    EACH (line, lines) {
        const char *colon = strrchr(*line, ':');
        if (colon && colon[1] == ' ' && strings_contain(wanted, colon + 2))
            PUSH(arena, names, copy_bytes(arena, *line, colon - *line));
    }
    return names;
}

Strings read_libtest(Arena *arena, Strings lines, Strings arguments)
{
    bool skips_tests = strings_contain(arguments, "--bench") && !strings_contain(arguments, "--test");
    return names_of_kinds(arena, lines, skips_tests ? "benchmark" : "test benchmark");
}

Strings read_criterion(Arena *arena, Strings lines, Strings arguments)
{
    (void)arguments;
    return names_of_kinds(arena, lines, "bench benchmark");
}
