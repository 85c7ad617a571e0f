// pools WAY WARM_UPS NEIGHBOUR [ROUNDS]: hand_over() has four jobs done in that way, beside an unrelated thread.
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <fcntl.h>
#include <filesystem>
#include <functional>
#include <future>
#include <mutex>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <string>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "spin.h"

namespace
{

constexpr int JOBS = 4;
unsigned rounds = 500000;
void *volatile kept;

KEEP void job()
{
    free(kept = malloc(1000));
    spin(rounds);
}

class Pool
{
  public:
    explicit Pool(int workers, void (*tidy_up)() = nullptr) : tidy_up(tidy_up)
    {
        for (int i = 0; i < workers; i++)
            std::thread([this] { work(); }).detach();
    }

    void run(int jobs)
    {
        int left = jobs;
        std::unique_lock<std::mutex> lock(mutex);
        queue.insert(queue.end(), jobs, &left);
        has_work.notify_all();
        is_done.wait(lock, [&] { return left == 0; });
    }

  private:
    void work()
    {
        for (std::unique_lock<std::mutex> lock(mutex);;) {
            has_work.wait(lock, [&] { return !queue.empty(); });
            int *left = queue.front();
            queue.pop_front();
            lock.unlock();
            job();
            lock.lock();
            if (--*left > 0)
                continue;
            is_done.notify_all();
            if (tidy_up) {
                lock.unlock();
                tidy_up();
                lock.lock();
            }
        }
    }

    void (*tidy_up)();
    std::mutex mutex;
    std::condition_variable has_work, is_done;
    std::deque<int *> queue;
};

Pool &pool()
{
    static Pool *pool = new Pool(3);
    return *pool;
}

// These system calls take milliseconds, and none of them blocks.
void read_zeros()
{
    static char zeros[1 << 23];
    int file = open("/dev/zero", O_RDONLY);
    for (int i = 0; i < 3; i++)
        if (read(file, zeros, sizeof zeros) <= 0)
            abort();
    close(file);
}

void in_tidy_pool()
{
    static Pool *pool = new Pool(1, read_zeros);
    pool->run(JOBS);
}

struct Logger {
    std::mutex mutex;
    std::condition_variable has_lines;
    int lines = 0;
} * logger;

void keep_log()
{
    for (std::unique_lock<std::mutex> lock(logger->mutex);; logger->lines--) {
        logger->has_lines.wait(lock, [] { return logger->lines > 0; });
        lock.unlock();
        spin(200000);
        lock.lock();
    }
}

void log_line()
{
    std::lock_guard<std::mutex> lock(logger->mutex);
    logger->lines++;
    logger->has_lines.notify_one();
}

void all_jobs()
{
    for (int i = 0; i < JOBS; i++)
        job();
}

std::atomic<bool> is_asked;
int requests[2], answers[2];

void poll_for_work()
{
    for (;;)
        if (is_asked) {
            all_jobs();
            is_asked = false;
        }
}

void put_byte(const int ends[2])
{
    if (write(ends[1], "", 1) != 1)
        abort();
}

void take_byte(const int ends[2])
{
    char byte = 0;
    if (read(ends[0], &byte, 1) != 1)
        abort();
}

void serve_request()
{
    take_byte(requests);
    all_jobs();
    put_byte(answers);
}

void read_work()
{
    for (;;)
        serve_request();
}

// The request is in the pipe before this thread asks for one.
void read_work_late()
{
    for (pollfd waiting = {requests[0], POLLIN, 0};; serve_request())
        do
            usleep(20000);
        while (poll(&waiting, 1, 0) != 1);
}

void in_openmp()
{
#pragma omp parallel for num_threads(JOBS)
    for (int i = 0; i < JOBS; i++)
        job();
}

void in_futures()
{
    std::vector<std::future<void>> futures(JOBS);
    for (auto &future : futures)
        future = std::async(std::launch::async, job);
}

const tbb::global_control most(tbb::global_control::max_allowed_parallelism, JOBS);
tbb::task_arena arena(JOBS);

void in_tbb()
{
    arena.execute([] { tbb::parallel_for(0, JOBS, [](int) { job(); }); });
}

void by_flag(void (*idle)())
{
    for (is_asked = true; is_asked;)
        idle();
}

void by_pipe(unsigned own_rounds)
{
    put_byte(requests);
    spin(own_rounds);
    take_byte(answers);
}

// The request is in memory alone, as it is for ZeroMQ's thread that has not yet gone to sleep.
void ask_in_memory()
{
    is_asked = true;
    take_byte(answers);
}

void look_in_memory()
{
    for (pollfd waiting = {answers[1], POLLOUT, 0};; usleep(20000))
        if (poll(&waiting, 1, 0) == 1 && is_asked.exchange(false)) {
            all_jobs();
            put_byte(answers);
        }
}

// Neither of these two works for the other.
void poll_and_work()
{
    pollfd output = {STDOUT_FILENO, POLLOUT, 0};
    if (poll(&output, 1, -1) != 1)
        abort();
    all_jobs();
}

void talk_to_self()
{
    for (;; spin(100000)) {
        put_byte(requests);
        take_byte(requests);
    }
}

void by_own_flag()
{
    is_asked = true;
    std::thread helper([] {
        all_jobs();
        is_asked = false;
    });
    for (unsigned spins = 0; is_asked; spins++)
        sink = spins;
    helper.join();
}

const struct {
    const char *name;
    void (*hand_over)(), (*helper)();
} ways[] = {
    {"alone", all_jobs, nullptr},
    {"pool", [] { pool().run(JOBS); }, nullptr},
    {"tidy-pool", in_tidy_pool, nullptr},
    {"openmp", in_openmp, nullptr},
    {"async", in_futures, nullptr},
    {"tbb", in_tbb, nullptr},
    {"spinning", [] { by_flag([] {}); }, poll_for_work},
    {"yielding", [] { by_flag([] { sched_yield(); }); }, poll_for_work},
    {"sleeping", [] { by_flag([] { usleep(1000); }); }, poll_for_work},
    {"pipe", [] { by_pipe(0); }, read_work},
    {"pipe-later", [] { by_pipe(2000000); }, read_work},
    {"late-reader", [] { by_pipe(0); }, read_work_late},
    {"relay", [] { std::thread(by_pipe, 0).join(); }, read_work},
    {"relay-later", [] { std::thread(by_pipe, 2000000).join(); }, read_work},
    {"relay-late-reader", [] { std::thread(by_pipe, 0).join(); }, read_work_late},
    {"answer-only", ask_in_memory, look_in_memory},
    {"beside-pipe", poll_and_work, talk_to_self},
    {"own-flag", by_own_flag, nullptr},
    {"detached", [] { std::thread(all_jobs).detach(); }, nullptr},
};

// All threads share one core, where the calling thread comes last.
void starve()
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    for (const auto &task : std::filesystem::directory_iterator("/proc/self/task"))
        sched_setaffinity(std::stoi(task.path().filename()), sizeof core, &core);
    if (nice(10) == -1)
        abort();
}

void start_neighbour(const std::string &kind)
{
    if (kind == "busy")
        std::thread([] {
            for (;;)
                spin(1000);
        }).detach();
    if (kind == "ticker")
        std::thread([] {
            for (;; usleep(500))
                spin(50000);
        }).detach();
    if (kind == "sharer")
        std::thread([] {
            for (;;)
                pool().run(JOBS);
        }).detach();
    if (kind == "logger") {
        logger = new Logger;
        std::thread(keep_log).detach();
    }
}

} // namespace

extern "C" KEEP void hand_over(void (*way)())
{
    if (logger)
        log_line();
    way();
    sink++;
}

int main(int count, char **words)
{
    rounds = count > 4 ? std::stoul(words[4]) : rounds;
    if (pipe(requests) != 0 || pipe(answers) != 0)
        return 1;
    // TBB's own start-up is half a million instructions on its first caller, and starts no thread.
    arena.initialize();
    start_neighbour(words[3]);
    for (const auto &way : ways) {
        if (words[1] != std::string(way.name))
            continue;
        if (way.helper)
            std::thread(way.helper).detach();
        for (int i = std::stoi(words[2]); i > 0; i--)
            way.hand_over();
        if (getenv("STARVED"))
            starve();
        hand_over(way.hand_over);
        usleep(way.name == std::string("detached") ? 200000 : 0);
        _exit(0);
    }
    return 1;
}
