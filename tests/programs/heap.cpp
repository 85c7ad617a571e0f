// Known allocations. Each function's comment gives what one call allocates; a number after "line" names a line for
// tests.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif
#define INLINE static inline __attribute__((always_inline))

void *volatile sink;

// The compiler may drop a block that goes nowhere.
INLINE void *kept(void *block)
{
    sink = block;
    return block;
}

extern "C" {

// 1,000 bytes in 10 blocks
KEEP void plain()
{
    for (int i = 0; i < 10; i++)
        free(kept(malloc(100)));
    sink = nullptr;
}

struct alignas(64) Wide {
    char bytes[128];
};

// 8 + 40 + 128 + 21 + 256 bytes in 5 blocks
KEEP void each_kind()
{
    delete static_cast<long *>(kept(new long));
    delete[] static_cast<int *>(kept(new int[10]));
    delete static_cast<Wide *>(kept(new Wide));
    free(kept(calloc(3, 7)));
    free(kept(aligned_alloc(64, 256)));
    sink = nullptr;
}

// 10 bytes in 1 block
KEEP char *begin_text()
{
    char *text = static_cast<char *>(malloc(10));
    memcpy(kept(text), "some text", 10);
    return text;
}

// 3,000,000 + 500 + 20 bytes in 3 blocks
KEEP char *grow(char *text)
{
    // NOLINTBEGIN(bugprone-suspicious-realloc-usage)
    text = static_cast<char *>(kept(realloc(text, 3000000)));
    text = static_cast<char *>(kept(reallocarray(text, 5, 100)));
    return static_cast<char *>(kept(realloc(text, 20)));
    // NOLINTEND(bugprone-suspicious-realloc-usage)
}

// 77 bytes in 1 block, which is never freed
KEEP void leak()
{
    kept(malloc(77));
    sink = nullptr;
}

// 30 bytes in 1 block
INLINE void inlined()
{
    free(kept(malloc(30)));
}

// 1,000 + 30 + 5 bytes in 12 blocks
KEEP void outer()
{
    plain(); // line 1
    inlined();
    free(kept(malloc(5))); // line 2
    sink = nullptr;
}

KEEP int quiet(int number)
{
    return sink ? number : number + 1;
}

KEEP int never(int number)
{
    return sink ? number : number + 2;
}

KEEP void calm()
{
    sink = quiet(1) ? nullptr : &errno;
}
}

int main(int argc, char **argv)
{
    std::string mode = argc > 1 ? argv[1] : "";
    plain();
    each_kind();
    char *text = grow(begin_text());
    puts(text);
    free(text);
    leak();
    outer();
    inlined();
    calm();
    if (argc > 9)
        return never(argc);
    if (mode == "threads") {
        std::vector<std::thread> threads(4);
        for (std::thread &thread : threads)
            thread = std::thread(plain);
        for (std::thread &thread : threads)
            thread.join();
    }
    for (int generation = 0; mode == "fork" && generation < 2; generation++)
        if (fflush(stdout) == 0 && fork() == 0)
            plain();
        else
            wait(nullptr);
    if (mode == "exec" && fflush(stdout) == 0)
        execl(argv[0], argv[0], nullptr);
    return 0;
}
