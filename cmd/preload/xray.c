/* Preloaded into an XRay program: patches its sleds once, and sums its calls into a tree for each thread.
 * A tree is a shared mapping of a file, so it outlasts a crash, _exit and exec. */
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "engines/native/xray/handler_setup.h"

enum { EVENT_ENTRY, EVENT_EXIT, EVENT_TAIL, EVENT_ENTRY_WITH_ARGUMENT };
enum { DEEPEST_STACK = 1 << 24, PATCHING_SUCCEEDED = 1 };

typedef struct {
    uintptr_t stack_pointer;
    uint32_t node, function;
    bool is_tail_caller; /* it has jumped to the frame above it, or is about to */
} Frame;

typedef struct Thread {
    TraceTree *tree;
    Frame *frames; /* frames[0] stands for the thread itself */
    size_t depth;
    uint64_t markers, last_time;
    struct Thread *next_idle;
} Thread;

static XRaySetup *setup;
static char folder[PATH_MAX / 2];
static pthread_key_t end_key;
static Thread *idle_threads;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local Thread *this_thread __attribute__((tls_model("initial-exec")));
static _Thread_local bool is_busy __attribute__((tls_model("initial-exec")));

static void *map(int fd, size_t size)
{
    int flags = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static bool create_tree(Thread *thread)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" XRAY_TREE_PREFIX "XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC);
    thread->tree = fd >= 0 && ftruncate(fd, TRACE_TREE_SIZE) == 0 ? map(fd, TRACE_TREE_SIZE) : NULL;
    if (fd >= 0)
        close(fd);
    if (thread->tree)
        thread->frames[0] = (Frame){.stack_pointer = UINTPTR_MAX, .node = trace_tree_init(thread->tree, setup->start)};
    return thread->tree != NULL;
}

/* The clock is read only while a region is open, or opens. */
static void move_to(Thread *thread, uint32_t from, uint32_t to)
{
    TraceNode *nodes = thread->tree->nodes;
    bool was_measured = trace_node_is_measured(&nodes[from]);
    if (!was_measured && !trace_node_is_measured(&nodes[to]))
        return;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    uint64_t now = (uint64_t)clock.tv_sec * 1000000000 + (uint64_t)clock.tv_nsec;
    if (was_measured && thread->last_time)
        nodes[from].self_time += now - thread->last_time;
    thread->last_time = now;
}

/* The tree of a thread that has ended is reused by the next thread, so that output does not grow with their number. */
static Thread *current_thread(void)
{
    if (this_thread || setup->lost_thread)
        return this_thread;
    pthread_mutex_lock(&idle_lock);
    Thread *thread = idle_threads;
    idle_threads = thread ? thread->next_idle : NULL;
    pthread_mutex_unlock(&idle_lock);
    if (!thread && (thread = map(-1, sizeof *thread + DEEPEST_STACK * sizeof(Frame)))) {
        thread->frames = (Frame *)(thread + 1);
        thread = create_tree(thread) ? thread : NULL;
    }
    setup->lost_thread |= thread == NULL;
    pthread_setspecific(end_key, thread);
    return this_thread = thread;
}

static void leave(Thread *thread, size_t depth)
{
    while (depth > 0 && thread->frames[depth].is_tail_caller)
        depth--;
    thread->depth = depth;
}

/* Drops a frame whose exit was not seen. If every function is patched, the next event comes soon, so little time is
 * misplaced. Otherwise the function is flagged, for a warning. */
static void drop_frame(Thread *thread)
{
    const Frame *frame = &thread->frames[thread->depth--];
    if (!setup->patches_all)
        setup->functions[frame->function].endings |= frame->is_tail_caller ? ENDED_BY_UNSEEN_TAIL : ENDED_UNSEEN;
}

static void enter(Thread *thread, uint32_t function, uintptr_t stack_pointer)
{
    const Frame *top = &thread->frames[thread->depth];
    bool is_tail_callee = top->is_tail_caller && top->stack_pointer == stack_pointer &&
                          (setup->functions[top->function].tail_targets >> function % 64 & 1);
    /* Frames that an exception or longjmp unwound send no exit event. */
    while (
        !is_tail_callee && thread->depth > 0 &&
        (thread->frames[thread->depth].stack_pointer <= stack_pointer || thread->frames[thread->depth].is_tail_caller))
        drop_frame(thread);
    if (thread->depth + 1 == DEEPEST_STACK) {
        thread->tree->overflowed = true;
        return;
    }
    uint32_t caller = trace_tree_with_markers(thread->tree, thread->frames[thread->depth].node, thread->markers);
    uint32_t node = trace_tree_call(thread->tree, caller, function, &setup->functions[function].roles, 1);
    thread->frames[++thread->depth] = (Frame){stack_pointer, node, function, false};
}

static void end_function(Thread *thread, uint32_t function, bool by_tail_call)
{
    size_t depth = thread->depth;
    while (depth > 0 && (thread->frames[depth].function != function || thread->frames[depth].is_tail_caller))
        depth--;
    if (depth == 0)
        return;
    while (thread->depth > depth)
        drop_frame(thread);
    XRayFunction *ended = &setup->functions[function];
    if (by_tail_call)
        thread->frames[depth].is_tail_caller = true;
    if (by_tail_call && ended->tail_targets)
        return;
    const TraceNode *nodes = thread->tree->nodes;
    bool was_measured = trace_node_is_measured(&nodes[thread->frames[depth].node]);
    leave(thread, depth - 1);
    if (by_tail_call && ended->has_unseen_tail &&
        was_measured != trace_node_is_measured(&nodes[thread->frames[thread->depth].node]))
        ended->endings |= ENDED_BY_UNSEEN_TAIL;
}

static void settle(Thread *thread, uint32_t from)
{
    Frame *top = &thread->frames[thread->depth];
    top->node = trace_tree_with_markers(thread->tree, top->node, thread->markers);
    move_to(thread, from, top->node);
}

static void handle(int32_t function, int event)
{
    if (is_busy || function <= 0 || (uint64_t)function >= setup->function_count)
        return;
    is_busy = true;
    Thread *thread = current_thread();
    if (thread) {
        uint32_t from = thread->frames[thread->depth].node;
        if (event == EVENT_ENTRY || event == EVENT_ENTRY_WITH_ARGUMENT)
            enter(thread, (uint32_t)function, (uintptr_t)__builtin_frame_address(0));
        else if (event == EVENT_EXIT || event == EVENT_TAIL)
            end_function(thread, (uint32_t)function, event == EVENT_TAIL);
        settle(thread, from);
    }
    is_busy = false;
}

/* The marker library finds this by name. */
__attribute__((visibility("default"))) void profrun_xray_markers(uint64_t markers);
void profrun_xray_markers(uint64_t markers)
{
    if (!setup || is_busy)
        return;
    is_busy = true;
    Thread *thread = current_thread();
    if (thread) {
        thread->markers = markers;
        settle(thread, thread->frames[thread->depth].node);
    }
    is_busy = false;
}

static void end_thread(void *ended)
{
    Thread *thread = ended;
    uint32_t from = thread->frames[thread->depth].node;
    while (thread->depth > 0)
        drop_frame(thread);
    thread->markers = 0;
    settle(thread, from);
    thread->last_time = 0;
    this_thread = NULL;
    pthread_mutex_lock(&idle_lock);
    thread->next_idle = idle_threads;
    idle_threads = thread;
    pthread_mutex_unlock(&idle_lock);
}

__attribute__((destructor)) static void end_process(void)
{
    if (this_thread)
        end_thread(this_thread);
    if (setup)
        pthread_setspecific(end_key, NULL);
}

/* The child gets a tree of its own. The open frames are copied into it, but are not counted as calls again. */
static void after_fork(void)
{
    Thread *thread = this_thread;
    idle_threads = NULL;
    idle_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (!thread)
        return;
    TraceTree *inherited = thread->tree;
    if (!create_tree(thread)) {
        setup->lost_thread = true;
        this_thread = NULL;
        pthread_setspecific(end_key, NULL);
        return;
    }
    for (Frame *frame = &thread->frames[1]; frame <= &thread->frames[thread->depth]; frame++) {
        uint64_t markers = inherited->nodes[frame->node].state.markers;
        uint32_t node =
            trace_tree_call(thread->tree, frame[-1].node, frame->function, &setup->functions[frame->function].roles, 0);
        frame->node = trace_tree_with_markers(thread->tree, node, markers);
    }
    munmap(inherited, TRACE_TREE_SIZE);
}

static int take_first_bias(struct dl_phdr_info *object, size_t size, void *bias)
{
    (void)size;
    *(uintptr_t *)bias = object->dlpi_addr;
    return 1;
}

static XRaySetup *open_setup(void)
{
    const char *given = getenv(XRAY_FOLDER_VARIABLE);
    if (!given || snprintf(folder, sizeof folder, "%s", given) >= (int)sizeof folder)
        return NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" XRAY_SETUP_FILE, folder);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    struct stat file, self;
    XRaySetup *found = fd >= 0 && fstat(fd, &file) == 0 ? map(fd, (size_t)file.st_size) : NULL;
    if (fd >= 0)
        close(fd);
    return found && stat("/proc/self/exe", &self) == 0 && self.st_dev == found->device && self.st_ino == found->inode
               ? found
               : NULL;
}

/* Unpatches the sleds that are not wanted. XRay's function to patch one function at a time cannot be used, because a
 * linker that drops unused code removes it. */
static bool restore_idle_sleds(uintptr_t bias)
{
    const IdleSled *sleds = (const IdleSled *)(setup->functions + setup->function_count);
    uintptr_t first = UINTPTR_MAX, end = 0;
    for (const IdleSled *sled = sleds; sled < sleds + setup->idle_count; sled++) {
        first = sled->address < first ? sled->address : first;
        end = sled->address + sizeof sled->code > end ? sled->address + sizeof sled->code : end;
    }
    if (!setup->idle_count)
        return true;
    first -= first % (uintptr_t)getpagesize();
    char *code = (char *)(bias + first); /* NOLINT(performance-no-int-to-ptr) */
    if (mprotect(code, end - first, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    for (const IdleSled *sled = sleds; sled < sleds + setup->idle_count; sled++)
        *(volatile uint16_t *)(code + (sled->address - first)) = sled->code;
    return mprotect(code, end - first, PROT_READ | PROT_EXEC) == 0;
}

__attribute__((constructor)) static void start(void)
{
    if (!(setup = open_setup()))
        return;
    uintptr_t bias = 0;
    dl_iterate_phdr(take_first_bias, &bias);
    pthread_key_create(&end_key, end_thread);
    pthread_atfork(NULL, NULL, after_fork);
    /* The executable does not export these, so profrun read their addresses from its symbol table. */
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    int (*set_handler)(void (*)(int32_t, int)) = (int (*)(void (*)(int32_t, int)))(bias + setup->set_handler);
    int (*patch)(void) = (int (*)(void))(bias + setup->patch);
    /* NOLINTEND(performance-no-int-to-ptr) */
    setup->is_patched |= set_handler(handle) && patch() == PATCHING_SUCCEEDED && restore_idle_sleds(bias);
}
