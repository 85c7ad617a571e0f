/* Which markers are open on each thread. */
#include <pthread.h>
#include <stdatomic.h>

#include "internal.h"
#include "profrun.h"

NOTE(".note.profrun.markers");

/* Before glibc 2.34 these are in libpthread, and a program without that has no other threads. */
#pragma weak pthread_key_create
#pragma weak pthread_setspecific

static _Thread_local Thread this_thread __attribute__((tls_model("initial-exec")));
static pthread_key_t end_key;
static bool has_end_key;

static void profrun_thread_ends(void *thread)
{
    profrun_drive_thread_end(thread);
}

static void after_fork(void)
{
    this_thread.inherited = this_thread.open;
}

__attribute__((constructor(102))) static void prepare(void)
{
    profrun_attach();
    if (!profrun_marks)
        return;
    has_end_key = pthread_key_create && pthread_key_create(&end_key, profrun_thread_ends) == 0;
    pthread_atfork(NULL, NULL, after_fork);
}

INLINE int search(const char *name)
{
    for (uint32_t i = 0; i < profrun_table->count; i++) {
        const char *known = profrun_table->markers[i].name;
        size_t at = 0;
        while (known[at] && known[at] == name[at])
            at++;
        if (known[at] == name[at])
            return (int)i;
    }
    return -1;
}

INLINE int add(const char *name)
{
    size_t length = 0;
    while (name[length])
        length++;
    if (length >= PROFRUN_NAME_SIZE || profrun_table->count == PROFRUN_MAX_MARKERS) {
        profrun_table->overflowed = true;
        return -1;
    }
    for (size_t i = 0; i < length; i++)
        profrun_table->markers[profrun_table->count].name[i] = name[i];
    return (int)profrun_table->count++;
}

/* -1 for a marker that is not measured. */
INLINE int index_of(const char *name)
{
    int index = search(name);
    if (index >= 0 || !profrun_table->takes_any)
        return index;
    while (atomic_exchange(&profrun_table->lock, 1))
        continue;
    index = search(name);
    index = index >= 0 ? index : add(name);
    profrun_table->lock = 0;
    return index;
}

/* Under callgrind every call and branch is slow, so one marker in a hot loop takes a fast path. */
INLINE void drive(Thread *thread, uint64_t before)
{
    if (thread->is_hot && (before | thread->open) == thread->announced && !(before && thread->open))
        toggle_collection(thread);
    else
        profrun_drive(thread, before);
    __asm__ __volatile__("" : : : "memory");
}

INLINE void open_marker(const char *name)
{
    Thread *thread = &this_thread;
    int index = index_of(name ? name : "");
    if (index < 0 || thread->depths[index]++ > 0)
        return;
    if (!thread->is_known) {
        thread->is_known = true;
        thread->is_collecting = profrun_table->collects_at_start;
        if (has_end_key)
            pthread_setspecific(end_key, thread);
    }
    profrun_table->markers[index].calls++;
    profrun_table->markers[index].open++;
    uint64_t before = thread->open;
    thread->open |= UINT64_C(1) << index;
    drive(thread, before);
}

INLINE void close_marker(const char *name)
{
    Thread *thread = &this_thread;
    int index = index_of(name ? name : "");
    if (index >= 0 && thread->depths[index] == 0)
        profrun_table->markers[index].stray_ends++;
    if (index < 0 || thread->depths[index] == 0 || --thread->depths[index] > 0)
        return;
    uint64_t before = thread->open, bit = UINT64_C(1) << index;
    profrun_table->markers[index].open -= !(thread->inherited & bit);
    thread->inherited &= ~bit;
    thread->open &= ~bit;
    drive(thread, before);
}

void profrun_begin(const char *name)
{
    if (__builtin_expect(profrun_marks, false))
        open_marker(name);
}

void profrun_end(const char *name)
{
    if (__builtin_expect(profrun_marks, false))
        close_marker(name);
}

void callgrind_start(void)
{
    if (profrun_marks)
        open_marker("");
    else if (!profrun_table)
        client_request(VG_USERREQ__START_INSTRUMENTATION, NULL);
}

void callgrind_stop(void)
{
    if (profrun_marks)
        close_marker("");
    else if (!profrun_table)
        client_request(VG_USERREQ__STOP_INSTRUMENTATION, NULL);
}
