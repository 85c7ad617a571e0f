// loop.cpp with the shim's calls around `foo`, as many times as the argument says.
#include <cstdio>
#include <cstdlib>
#include <profrun.hpp>

__attribute__((noinline)) void foo(int i)
{
    std::printf("i=%d\n", i);
}

int main(int argc, char **argv)
{
    const long turns = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1048576;
    for (int i = 0; i < turns; i++) {
        if (argc > 2) {
            const profrun::region guard("frame");
            foo(i);
            profrun::keep(i);
            continue;
        }
        callgrind_start();
        foo(i);
        callgrind_stop();
    }
}
