#include <gtest/gtest.h>

#include "work.h"

/* added tests */

TEST(Unit, grows)
{
    grow();
}

TEST(Unit, steady)
{
    spin(50000);
    EXPECT_EQ(getenv("FAIL"), nullptr) << "it went wrong";
}
