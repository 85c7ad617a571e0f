/* Preloaded into a program under DHAT, to supply what DHAT alone cannot: realloc's true caller, each process's own
 * counts, and the callers of mmap. It allocates nothing itself, and changes no total. valgrind finds the replacements
 * and wrappers here by their names; see its manual, "Function wrapping". */
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include "engines/valgrind/notes.h"

#define EXPORTED __attribute__((visibility("default")))
#define NOTE(word, number) VALGRIND_PRINTF(LOG_NOTE_PREFIX word "%ld\n", (long)(number))

enum { SPARE_SIZE = 1 << 20, PAGE = 1 << 16 };

static pid_t own_pid;
static bool has_exited;

__attribute__((constructor)) static void start(void)
{
    own_pid = getpid();
}

__attribute__((destructor)) static void end(void)
{
    has_exited = true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, performance-no-int-to-ptr) */

/* At exit, valgrind calls this to free libc's buffers, which also flushes stdio. After _exit it is skipped, because the
 * flush would print output that a plain run does not. */
EXPORTED void __libc_freeres(void);
void __libc_freeres(void)
{
    void (*real)(void) = has_exited ? (void (*)(void))dlsym(RTLD_NEXT, "__libc_freeres") : NULL;
    if (real)
        real();
}

/* This runs on the real processor, so DHAT does not spend time on each memory access. */
static long copy_natively(long thread, void *to, const void *from, size_t size)
{
    (void)thread;
    memcpy(to, from, size);
    return 0;
}

/* The old block is freed before the new one is made, or the peak would hold both. */
static void *move_through(void *spare, void *old, size_t kept, size_t size)
{
    VALGRIND_NON_SIMD_CALL3(copy_natively, spare, old, kept);
    free(old);
    void *block = malloc(size);
    if (!block)
        abort();
    VALGRIND_NON_SIMD_CALL3(copy_natively, block, spare, kept);
    return block;
}

/* Copies through a temporary mapping. Room for the new block is mapped too, and unmapped at once, as a test: if memory
 * is short, realloc must fail before the old block is freed. */
static void *move_through_mapping(void *old, size_t kept, size_t size)
{
    size_t spare_size = (kept / PAGE + 1) * PAGE;
    long spare = syscall(SYS_mmap, NULL, spare_size + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (spare == -1) {
        errno = ENOMEM;
        return NULL;
    }
    munmap((char *)spare + spare_size, size);
    void *block = move_through((void *)spare, old, kept, size);
    munmap((void *)spare, spare_size);
    return block;
}

/* DHAT charges realloc to the code that first allocated the block, which may be outside the region that grows it. So
 * realloc is replaced by free and malloc: the totals are the same, and the new block is charged to realloc's caller. */
static void *reallocate(void *old, size_t size)
{
    static char spare[SPARE_SIZE];
    static atomic_flag is_spare_taken = ATOMIC_FLAG_INIT;
    if (!old)
        return malloc(size);
    if (size == 0) {
        free(old);
        return NULL;
    }
    size_t old_size = malloc_usable_size(old), kept = old_size < size ? old_size : size;
    if (old_size == 0 || size > PTRDIFF_MAX) {
        errno = ENOMEM;
        return NULL;
    }
    if (size > sizeof spare || atomic_flag_test_and_set(&is_spare_taken))
        return move_through_mapping(old, kept, size);
    void *block = move_through(spare, old, kept, size);
    atomic_flag_clear(&is_spare_taken);
    return block;
}

static void *reallocate_array(void *old, size_t count, size_t size)
{
    size_t total;
    return reallocate(old, __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
}

/* In these names, 1009 is valgrind's equivalence class for realloc, and the last digit is a priority. The highest
 * priority wins, and valgrind's own replacements go up to 2. */
#define REPLACE_IN(soname) \
    EXPORTED void *_vgr10099ZU_##soname##_realloc(void *old, size_t size) __attribute__((alias("reallocate"))); \
    EXPORTED void *_vgr10099ZU_##soname##_reallocarray(void *old, size_t count, size_t size) \
        __attribute__((alias("reallocate_array")))
REPLACE_IN(libcZdsoZa);
REPLACE_IN(VgSoSynsomalloc);

/* Clones the process, and has the clone exit at once, so that DHAT writes its counts so far. The clone has no exit
 * signal, so the program gets no SIGCHLD for it and cannot reap it with wait. */
static long take_snapshot(void)
{
    int cause = errno;
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    long copy = syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (copy == 0) {
        has_exited = false;
        _exit(0);
    }
    if (copy > 0)
        syscall(SYS_wait4, copy, NULL, __WCLONE, NULL);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return copy;
}

/* A child's file repeats all that its parent had counted, so a snapshot at the fork records what to subtract. */
EXPORTED pid_t I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, _Fork)(void);
pid_t I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, _Fork)(void)
{
    OrigFn real;
    VALGRIND_GET_ORIG_FN(real);
    pid_t parent = getpid(), child;
    NOTE(NOTE_FORKS, 0);
    CALL_FN_W_v(child, real);
    if (child == 0) {
        own_pid = getpid();
        NOTE(NOTE_CHILD_OF, parent);
        NOTE(NOTE_INHERITS, take_snapshot());
    }
    return child;
}

/* DHAT writes nothing at exec, so a snapshot saves the counts first. */
EXPORTED int I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, execve)(const char *path, char **arguments, char **environment);
int I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, execve)(const char *path, char **arguments, char **environment)
{
    OrigFn real;
    VALGRIND_GET_ORIG_FN(real);
    if (getpid() != own_pid)
        NOTE(NOTE_SPAWNS, 0);
    else if (access(path, X_OK) == 0)
        NOTE(NOTE_EXECS, take_snapshot());
    int result;
    CALL_FN_W_WWW(result, real, path, arguments, environment);
    return result;
}

/* DHAT has replaced malloc, so any code that takes memory from the system is an allocator that DHAT does not see. */
static void note_mapping(const void *caller)
{
    static const void *_Atomic last;
    if (atomic_exchange(&last, caller) != caller)
        NOTE(NOTE_MAPS, caller);
}

static void *map_for(const void *caller, void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    static void *(*_Atomic real)(void *, size_t, int, int, int, off_t);
    if (!real)
        real = (void *(*)(void *, size_t, int, int, int, off_t))dlsym(RTLD_NEXT, "mmap");
    if ((flags & MAP_ANONYMOUS) && !(flags & (MAP_SHARED | MAP_STACK | MAP_GROWSDOWN)) && !(protection & PROT_EXEC))
        note_mapping(caller);
    return real(address, size, protection, flags, fd, offset);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORTED void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    return map_for(__builtin_return_address(0), address, size, protection, flags, fd, offset);
}

EXPORTED void *mmap64(void *address, size_t size, int protection, int flags, int fd, off64_t offset)
{
    return map_for(__builtin_return_address(0), address, size, protection, flags, fd, offset);
}

void *__sbrk(intptr_t increment);
EXPORTED void *sbrk(intptr_t increment)
{
    if (increment > 0)
        note_mapping(__builtin_return_address(0));
    return __sbrk(increment);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, performance-no-int-to-ptr) */
