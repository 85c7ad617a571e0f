/* Gives the real callgrind random options on names that share prefixes, and sees that each takes effect. */
#include "base/files.h"
#include "base/process.h"
#include "engines/callgrind/function_options.h"
#include "unit.h"

enum { ROUNDS = 4, NAMES = 200 };

static Strings build_program(Arena *arena, uint64_t *seed)
{
    Strings names = {0};
    while (names.count < NAMES) {
        char name[9] = "q";
        for (uint32_t i = 1 + draw(seed, 7); i > 0; i--)
            name[i] = "ab_"[draw(seed, 3)];
        strings_add_once(arena, &names, copy(arena, name));
    }
    FILE *source = fopen("many.c", "w");
    fprintf(source, "void %s(void) {}\n", join(arena, names, "(void) {}\nvoid "));
    fprintf(source, "int main(void) { %s(); }\n", join(arena, names, "(); "));
    fclose(source);
    const char *output;
    assert_true(
        process_output(arena, (const char *[]){"gcc", "many.c", "-o", "many", NULL}, (Strings){0}, NULL, &output));
    return names;
}

TEST(every_option_takes_effect)
{
    for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
        SCRATCH(arena);
        Strings names = build_program(&arena, &seed);
        Strings command =
            split(&arena, "valgrind --tool=callgrind --combine-dumps=yes --callgrind-out-file=many.out", ' ');
        FunctionOptions options = {0};
        EACH (name, names)
            for (FunctionOptionKind kind = FUNCTION_BEFORE; kind <= FUNCTION_CHAIN; kind++)
                if (draw(&seed, 3))
                    PUSH(&arena, options, (FunctionOption){*name, kind});
        add_function_options(&arena, &command, options, 1);
        PUSH(&arena, command, "./many");
        const char *output;
        Text dumps;
        Error error;
        assert_true(process_output(&arena, as_argv(&arena, command), (Strings){0}, NULL, &output));
        assert_true(read_file(&arena, "many.out", 1 << 28, &dumps, &error));
        EACH (option, options) {
            const char *sign = option->kind == FUNCTION_CHAIN
                                   ? format(&arena, ") %s'main\n", option->symbol)
                                   : format(&arena, "--dump-%s=%s\n",
                                            option->kind == FUNCTION_BEFORE ? "before" : "after", option->symbol);
            if (!strstr(dumps.data, sign))
                fail_msg("lost: %s", sign);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_option_takes_effect)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
