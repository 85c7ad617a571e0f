/* doctest and Catch2 are written alike. The suite's `main` is linked in. */
#if defined CATCH2 && __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#elif defined CATCH2
#include <catch2/catch.hpp>
#else
#include <doctest/doctest.h>
#endif

#include <cstdlib>

#include "work.h"

#ifdef CATCH2
#define HIDDEN(name) TEST_CASE(name, "[.]")
#define TYPED(name, ...) TEMPLATE_TEST_CASE(name, "", __VA_ARGS__)
#else
#define SECTION SUBCASE
#define TEST_CASE_METHOD TEST_CASE_FIXTURE
#define HIDDEN(name) TEST_CASE((name)*doctest::skip())
#define TYPED(name, ...) TEST_CASE_TEMPLATE(name, TestType, __VA_ARGS__)
#endif

#ifdef MORE
TEST_CASE("added")
{
    TURN(777);
}
#endif

TEST_CASE("it grows")
{
    TURN(10000 + 100 * RISE); /* grows */
}

TEST_CASE("fails")
{
    INFO("it went wrong");
    CHECK(getenv("FAIL") == nullptr);
}

struct Prepared {
    Prepared()
    {
        set_up();
    }
    ~Prepared()
    {
        set_up();
    }
};

TEST_CASE_METHOD(Prepared, "fixture")
{
    TURN(10000);
}

TEST_CASE("sections")
{
    SECTION("one")
    {
        TURN(1000000);
    }
    SECTION("two")
    {
        TURN(2000000);
    }
}

#ifdef ODD
TEST_CASE("-odd, [a] *b* ~c? \"d\" \\é")
{
    TURN(20000);
}

TEST_CASE("#1")
{
    TURN(30000);
}

TEST_CASE("it *")
{
    TURN(40000);
}

TEST_CASE("It Grows")
{
    TURN(50000);
}

TYPED("scaled", char, short)
{
    TURN(10000 * sizeof(TestType));
}

HIDDEN("never")
{
    FAIL("hidden");
}
#endif
