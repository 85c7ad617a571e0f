#include "profgrind/allocators.h"

#include "pub_tool_threadstate.h"
#include "pub_tool_vkiscnums.h"

#include "profgrind/counts.h"
#include "profgrind/heap.h"

/* The outermost call of an allocator on a thread. */
typedef struct {
    UInt depth;
    const Function *function;
    ULong size;
    Addr result;    /* where the allocator stores the block's address; or 0 */
    HeapBlock *old; /* removed from the heap during the call, since another thread may get its address */
    bool resizes;
} Request;

static Request *requests;

void allocators_init(void)
{
    requests = allocate(VG_N_THREADS * sizeof *requests);
}

static UWord argument(const Registers *registers, UInt number, UWord otherwise)
{
    return number ? register_in(registers, argument_register(number)) : otherwise;
}

static ULong length_of_text(Addr text, ULong bound)
{
    char piece[256];
    ULong length = 0;
    for (SizeT read = sizeof piece - 1; read == sizeof piece - 1 && length < bound; length += read) {
        read_program_text(text + length, piece, sizeof piece);
        read = VG_(strlen)(piece);
    }
    return VG_MIN(length, bound);
}

static ULong size_asked(const Registers *registers, const PlanAllocator *allocator)
{
    if (allocator->text)
        return length_of_text(argument(registers, allocator->text, 0), argument(registers, allocator->size, ~0UL)) + 1;
    return argument(registers, allocator->size, 0) * argument(registers, allocator->times, 1);
}

/* Checks the frame too, since an exception or a longjmp may have left the outer call without a return. */
static bool is_under_request(const Cursor *cursor, const Request *request)
{
    const Frame *frame = self->frames + request->depth;
    return cursor->allocator_sp && frame < cursor->top && frame->sp == cursor->allocator_sp &&
           frame_function(frame) == request->function;
}

static void abandon(Cursor *cursor, Request *request)
{
    if (cursor->allocator_sp)
        heap_put_back(request->old);
    cursor->allocator_sp = 0;
}

void allocators_on_entry(Registers *registers, const PlanAllocator *allocator)
{
    Cursor *cursor = (Cursor *)(registers + 1);
    Request *request = &requests[self->id];
    Frame *top = cursor->top;
    if (top->began != cursor->clock)
        return;
    Addr old = argument(registers, allocator->old, 0);
    if (allocator->kind == FREES) {
        heap_free(heap_take(old));
        return;
    }
    if (allocator->kind == ALLOCATES && is_under_request(cursor, request))
        return;
    abandon(cursor, request);
    HeapBlock *block = old ? heap_take(old) : NULL;
    if (allocator->kind == PREPARES_THROW || !(block || frame_node(top)->key.scope->counting))
        return;
    *request = (Request){top - self->frames,
                         frame_function(top),
                         size_asked(registers, allocator),
                         argument(registers, allocator->result, 0),
                         block,
                         old != 0};
    cursor->allocator_sp = top->sp;
    top->exit |= top->exit ? AWAITED_EXIT : 0;
}

/* A size of 0 counts as 1, as under DHAT. Resizing a block to 0 may free it and return NULL, which is not a failure. */
void allocators_on_return(const Registers *registers, Cursor *cursor, Addr target)
{
    Request *request = &requests[self->id];
    Frame *frame = self->frames + request->depth;
    if (frame > cursor->top || frame_function(frame) != request->function || frame->back != target) {
        abandon(cursor, request);
        return;
    }
    frame->exit &= ~AWAITED_EXIT;
    Addr address = register_in(registers, RESULT_REGISTER);
    if (request->result && ((UInt)address != 0 || !read_program(request->result, &address, sizeof address)))
        address = 0;
    if (!address && !(request->resizes && request->size == 0)) {
        abandon(cursor, request);
        return;
    }
    cursor->allocator_sp = 0;
    heap_free(request->old);
    if (address)
        heap_add(frame, address, VG_MAX(request->size, 1));
}

/* The size that the system call asks for, or ~0 for brk; 0 unless it may give the program memory for data. */
static ULong memory_taken(UInt number, const UWord *arguments)
{
    enum { MAP_GROWS_DOWN = 0x100, MAP_FOR_STACK = 0x20000 };
    if (number == __NR_mremap)
        return arguments[2] > arguments[1] ? arguments[2] : 0;
    if (number == __NR_brk)
        return arguments[0] ? ~0UL : 0;
    bool is_for_data = number == __NR_mmap && (arguments[3] & VKI_MAP_ANONYMOUS) &&
                       !(arguments[3] & (MAP_GROWS_DOWN | MAP_FOR_STACK)) && !(arguments[2] & VKI_PROT_EXEC);
    return is_for_data ? arguments[1] : 0;
}

static bool is_in_allocator(void)
{
    for (const Frame *frame = self->cursor.top; frame > self->frames; frame--)
        if (frame_function(frame)->entry_roles && frame_function(frame)->entry_roles->plan.allocator.kind)
            return true;
    return false;
}

void allocators_check_call(UInt number, const UWord *arguments)
{
    enum { SMALL_STACK = 64 << 10 };
    ULong size = memory_taken(number, arguments);
    const Scope *scope = top_node()->key.scope;
    if (!size || !scope->counting || is_in_allocator())
        return;
    const Frame *asker = self->cursor.top;
    while (asker - 1 > self->frames && function_is(frame_function(asker), ASKS_KERNEL))
        asker--;
    const Function *function = frame_function(asker);
    if (function_is(function, MAPS_FOR_ITSELF | (size <= SMALL_STACK ? MAPS_SMALL_STACKS : 0)))
        return;
    for (UInt i = 0; i < scope->counting; i++)
        counts_notice_of((NoticeEntry){NOTICE_MAPS_MEMORY, scope->accounts[i]->region, object_number(function),
                                       function->entry - function->bias});
}
