// A suite whose start holds on to what HOLD names, and notes in the file "starts" that it happened.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "work.h"

static const struct Start {
    std::string hold;

    Start() noexcept
    {
        hold = getenv("HOLD") && RUNNING_ON_VALGRIND ? getenv("HOLD") : "";
        std::ofstream("starts", std::ios::app) << (RUNNING_ON_VALGRIND ? "under valgrind\n" : "listing\n");
        if (hold == "thread")
            std::thread(pause).detach();
        if (hold == "child" && fork() == 0)
            _exit(0);
        if (hold == "mapping" && !mmap(nullptr, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
            abort();
        if (hold == "file")
            open("starts", O_RDONLY);
        if (hold == "folder")
            mkdir("folder", 0700);
    }

    ~Start()
    {
        if (hold == "folder" && rmdir("folder") != 0)
            _exit(1);
    }
} start;

static bool has_small_run;

TEST(Sizes, small)
{
    has_small_run = true;
    TURN(10000);
}

TEST(Sizes, DISABLED_small)
{
    TURN(20000);
}

TEST(Sizes, large)
{
    TURN(100000);
    if (getenv("NEEDS_SMALL") && !has_small_run)
        abort();
}

__attribute__((noinline)) static void allocate()
{
    static void *volatile blocks[100];
    for (auto &block : blocks)
        block = block ? block : malloc(5000);
}

TEST(Sizes, first_to_allocate)
{
    allocate();
}

TEST(Sizes, second_to_allocate)
{
    allocate();
}

// libc makes this clock from the thread's number, which a fork changes.
TEST(Other, knows_itself)
{
    clockid_t clock;
    timespec time;
    pthread_getcpuclockid(pthread_self(), &clock);
    EXPECT_EQ(clock_gettime(clock, &time), 0);
}

TEST(Other, waits)
{
    if (!getenv("WAIT"))
        return;
    close(creat("waiting", 0600));
    sleep(600);
}

int main(int argc, char **argv)
{
    std::ifstream file("/proc/self/cmdline");
    std::vector<std::string> words;
    for (std::string word; getenv("FROM_PROC") && std::getline(file, word, '\0');)
        words.push_back(word);
    for (size_t i = 0; i < words.size(); i++)
        argv[i] = words[i].data();
    testing::InitGoogleTest(&argc, argv);
    if (getenv("SHUFFLE_IN_MAIN")) {
        GTEST_FLAG_SET(shuffle, true);
        GTEST_FLAG_SET(random_seed, 3);
    }
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    if (getenv("SILENT"))
        delete listeners.Release(listeners.default_result_printer());
    set_up();
    int status = RUN_ALL_TESTS();
    // A hole in the output is as long as printed text, and quicker to make.
    if (getenv("LOUD") && has_small_run && ftruncate(STDOUT_FILENO, 257 << 20) != 0)
        abort();
    return status;
}
