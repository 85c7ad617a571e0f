/* The same tests for cmocka, Check and Unity. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "work.h"

static void grow(void)
{
    TURN(10000 + 100 * RISE); /* grows */
}

#if defined CHECK
#include <check.h>

START_TEST(test_grows)
{
    grow();
}

START_TEST(test_fails)
{
    TURN(20000);
    ck_assert_msg(!getenv("FAIL"), "it went wrong");
}

START_TEST(test_sized)
{
    TURN(10000L * _i);
}

START_TEST(test_exits)
{
    TURN(50000);
    exit(3);
}

int main(void)
{
    Suite *suite = suite_create("all");
    TCase *group = tcase_create("group");
    tcase_add_checked_fixture(group, set_up, set_up);
    tcase_add_test(group, test_grows);
    tcase_add_test(group, test_fails);
    tcase_add_loop_test(group, test_sized, 3, 5);
    tcase_add_exit_test(group, test_exits, 3);
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner);
}
#elif defined UNITY
#include <unity.h>

void setUp(void)
{
    set_up();
}

void tearDown(void)
{
    set_up();
}

void test_grows(void)
{
    grow();
}

void test_fails(void)
{
    TURN(20000);
    TEST_ASSERT_NULL_MESSAGE(getenv("FAIL"), "it went wrong");
}

#ifndef GENERATED
int main(void)
{
    UNITY_BEGIN();
    RUN_TEST(test_grows);
    RUN_TEST(test_fails);
    return UNITY_END();
}
#endif
#else
#include <cmocka.h>

static int prepare(void **state)
{
    (void)state;
    set_up();
    return 0;
}

static void test_grows(void **state)
{
    (void)state;
    grow();
}

static void test_fails(void **state)
{
    (void)state;
    TURN(20000);
    if (getenv("FAIL"))
        fail_msg("%s", "it went wrong");
}

static void test_sized(void **state)
{
    TURN(*(const long *)*state);
}

int main(void)
{
    static long sizes[] = {1, 30000, 40000};
    const struct CMUnitTest first[] = {cmocka_unit_test_setup_teardown(test_grows, prepare, prepare),
                                       cmocka_unit_test(test_fails),
                                       {"left out", test_sized, .initial_state = &sizes[0]},
                                       {"test_sized", test_sized, .initial_state = &sizes[1]}},
                            second[] = {cmocka_unit_test_prestate(test_sized, &sizes[2])};
    cmocka_set_skip_filter("left out");
    return cmocka_run_group_tests(first, NULL, NULL) + cmocka_run_group_tests(second, NULL, NULL);
}
#endif
