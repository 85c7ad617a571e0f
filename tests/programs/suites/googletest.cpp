#include <gtest/gtest.h>

#include <thread>

#include "work.h"

#ifdef MORE
TEST(Added, first)
{
    TURN(777);
}
#endif

TEST(Plain, grows)
{
    TURN(10000 + 100 * RISE); /* grows */
}

TEST(Plain, fails)
{
    EXPECT_EQ(getenv("FAIL"), nullptr) << "it went wrong";
}

struct Prepared : testing::Test {
    Prepared()
    {
        set_up();
    }
    void SetUp() override
    {
        set_up();
    }
    void TearDown() override
    {
        set_up();
    }
};

TEST_F(Prepared, fixture)
{
    TURN(10000);
}

struct Sized : testing::TestWithParam<long> {
};

TEST_P(Sized, steady)
{
    TURN(GetParam());
}
INSTANTIATE_TEST_SUITE_P(Some, Sized, testing::Values(10000, 100000));

#ifdef ODD
template <class T> struct Typed : testing::Test {
};
using Types = testing::Types<char, short>;
TYPED_TEST_SUITE(Typed, Types);

TYPED_TEST(Typed, scaled)
{
    TURN(10000 * sizeof(TypeParam));
}

TEST(Plain, DISABLED_never)
{
    FAIL();
}

TEST(Plain, threaded)
{
    std::thread([] { TURN(1000000); }).join();
}

struct Unready : testing::Test {
    void SetUp() override
    {
        GTEST_SKIP();
    }
};

TEST_F(Unready, skipped)
{
    FAIL();
}
#endif
