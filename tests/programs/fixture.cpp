#include <gtest/gtest.h>

#include "spin.h"

KEEP void work(unsigned n)
{
    spin(n);
}

class Table : public testing::Test
{
  protected:
    void SetUp() override
    {
        work(90000);
    }
};

TEST_F(Table, Lookup)
{
    work(2000);
    sink++;
}
