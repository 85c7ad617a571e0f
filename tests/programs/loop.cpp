// A million calls of a small C++ function. `--toggle-collect=foo` counts nothing here,
// because callgrind knows the function as `foo(int)`.
#include <cstdio>

__attribute__((noinline)) void foo(int i)
{
    std::printf("i=%d\n", i);
}

int main()
{
    for (int i = 0; i < 1048576; i++)
        foo(i);
}
