/* Writes random values into lists whose own blanks are untidy, and reads them back. */
#include <stdio.h>

#include "profile/document.h"
#include "profile/tidy.h"
#include "unit.h"

enum { ROUNDS = 2000, VALUES = 4 };

static const char *random_text(Arena *arena, uint64_t *seed)
{
    static const char *const bits[] = {NO_BREAK_SPACE, NO_BREAK_SPACE, " ", "\t", ",", ":", "-", "[", "#", "a", "世"};
    Text text = {.arena = arena};
    for (uint32_t i = draw(seed, 8); i > 0; i--)
        text_add(&text, bits[draw(seed, COUNT_OF(bits))]);
    return text_string(&text);
}

static const char *random_blank(uint64_t *seed)
{
    return draw(seed, 2) ? " " : NO_BREAK_SPACE;
}

/* Returns the value that the item must have. */
static const char *write_item(Arena *arena, uint64_t *seed, FILE *file, const char *line_end)
{
    const char *first = random_text(arena, seed), *second = random_text(arena, seed);
    fprintf(file, "%s-%s", random_blank(seed), random_blank(seed));
    if (draw(seed, 2)) {
        char quote = draw(seed, 2) ? '"' : '\'';
        fprintf(file, "%c%s%c%s%s", quote, first, quote, draw(seed, 2) ? random_blank(seed) : "\t", line_end);
        return first;
    }
    fprintf(file, "|%s%s    x%s%s    %sy%s%s", random_blank(seed), line_end, first, line_end, second, first, line_end);
    return format(arena, "x%s\n%sy%s\n", first, second, first);
}

TEST(tidying_changes_no_value)
{
    for (uint64_t round = 0, seed = 5; round < ROUNDS; round++) {
        SCRATCH(arena);
        const char *line_end = draw(&seed, 2) ? "\n" : "\r\n", *values[VALUES];
        FILE *file = fopen("untidy.yaml", "w");
        for (size_t i = 0; i < VALUES; i++)
            values[i] = write_item(&arena, &seed, file, line_end);
        fclose(file);

        Error error;
        const Node *list = document_read(&arena, "untidy.yaml", NULL, &error);
        if (!list) {
            fail_msg("round %d: %s", (int)round, error.message);
            return;
        }
        assert_int_equal(list->members.count, VALUES);
        for (size_t i = 0; i < VALUES; i++)
            assert_string_equal(AT(list->members, i)->value->text, values[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tidying_changes_no_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
