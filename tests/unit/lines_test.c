#include "analysis/text_change.h"
#include "unit.h"

enum { MAX_LINES = 200, TRIALS = 2000, COMMON_TEXTS = 4 };

/* A line's text is a number. The low ones are common, as braces and empty lines are. */
typedef struct {
    uint32_t texts[2 * MAX_LINES + 1], origins[2 * MAX_LINES + 1]; /* an origin is 0 for a new line */
    uint32_t count;
} File;

static void append(File *file, uint32_t text, uint32_t origin)
{
    file->texts[++file->count] = text;
    file->origins[file->count] = origin;
}

static Name marks_of(const File *file)
{
    SCRATCH(arena);
    Text marks = {.arena = &arena};
    for (uint32_t line = 1; line <= file->count; line++)
        text_printf(&marks, "%0*x", MARK_LENGTH, file->texts[line]);
    return intern(text_string(&marks));
}

static void draw_files(uint64_t seed, File *old, File *new)
{
    uint32_t next_text = COMMON_TEXTS;
    for (uint32_t left = draw(&seed, MAX_LINES); left > 0; left--)
        append(old, draw(&seed, 3) ? next_text++ : draw(&seed, COMMON_TEXTS), 0);
    for (uint32_t line = 1; line <= old->count; line++) {
        if (draw(&seed, 12) == 0)
            append(new, next_text++, 0);
        if (draw(&seed, 12) != 0)
            append(new, old->texts[line], line);
    }
}

TEST(a_kept_line_finds_its_origin_and_a_new_one_is_edited)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        File old = {0}, new = {0};
        draw_files(seed, &old, &new);
        TextChange change = text_change(marks_of(&old), marks_of(&new));
        for (uint32_t line = 1; line <= new.count; line++) {
            LineFate fate = change.new.items[line];
            assert_true(!fate.partner || change.old.items[fate.partner].partner == line);
            assert_true(fate.edit || (fate.partner && old.texts[fate.partner] == new.texts[line]));
            assert_true(new.origins[line] || fate.edit);
            if (new.origins[line] && new.texts[line] >= COMMON_TEXTS)
                assert_int_equal(fate.partner, new.origins[line]);
        }
    }
}

static void assert_fates(const char *old, const char *new, const char *expected)
{
    SCRATCH(arena);
    File files[2] = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        for (const char *letter = i ? new : old; *letter; letter++)
            append(&files[i], (unsigned char)*letter, 0);
    TextChange change = text_change(marks_of(&files[0]), marks_of(&files[1]));
    Strings fates = {0};
    for (size_t line = 1; line < change.new.count; line++)
        PUSH(&arena, fates,
             format(&arena, "%u%s", change.new.items[line].partner, change.new.items[line].edit ? "*" : ""));
    assert_string_equal(join(&arena, fates, " "), expected);
}

TEST(only_one_line_for_one_is_a_pair)
{
    assert_fates("abc", "aXc", "1 2* 3");
    assert_fates("abcd", "aXYd", "1 0* 0* 4");
    assert_fates("abc", "abbc", "1 2 0* 3");
    assert_fates("aaaa", "aaaa", "1 2 3 4");
    assert_fates("", "a", "0*");
}

TEST(a_line_that_moves_is_edited_and_a_function_that_moves_is_not)
{
    assert_fates("abcdefg", "acdebfg", "1 3 4 5 2* 6 7");
    assert_fates("abcdefg", "defgabc", "4 5 6 7 1 2 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_kept_line_finds_its_origin_and_a_new_one_is_edited),
                                       cmocka_unit_test(only_one_line_for_one_is_a_pair),
                                       cmocka_unit_test(a_line_that_moves_is_edited_and_a_function_that_moves_is_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
