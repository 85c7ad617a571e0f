#include "engines/valgrind/vgdb/stack.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>

#include "base/files.h"
#include "base/table.h"
#include "launch/procfs.h"
#include "symbols/demangle.h"

enum { CHUNK_SIZE = 1024, MAX_CODE_LENGTH = 16, START_CODE_SIZE = 256 };

/* The process's memory is fetched in aligned chunks, to save round trips. */
typedef struct {
    uint64_t address;
    const unsigned char *bytes; /* NULL if it cannot be read */
} Chunk;

typedef struct Unwinding {
    Arena *arena;
    Dwfl *dwfl;
    Remote *remote;
    Table chunks;
    Registers registers;
    size_t frames_seen;
    bool begins_in_caller; /* the innermost frame was unwound by hand */
    bool is_whole;
    Stack stack;
} Unwinding;

static bool read_memory(Unwinding *unwinding, uint64_t address, void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        uint64_t offset = (address + i) % CHUNK_SIZE, start = address + i - offset;
        Chunk *chunk = table_get(&unwinding->chunks, &start);
        if (!chunk) {
            unsigned char *fetched = arena_alloc(unwinding->arena, CHUNK_SIZE);
            chunk = table_put(unwinding->arena, &unwinding->chunks, &start);
            chunk->bytes = remote_read_memory(unwinding->remote, start, fetched, CHUNK_SIZE) ? fetched : NULL;
        }
        if (!chunk->bytes)
            return false;
        ((unsigned char *)bytes)[i] = chunk->bytes[offset];
    }
    return true;
}

static bool has_code_at(Unwinding *unwinding, uint64_t address, Code code)
{
    char bytes[MAX_CODE_LENGTH];
    return read_memory(unwinding, address, bytes, code.length) && memcmp(bytes, code.bytes, code.length) == 0;
}

/* The call instruction that pushed a return address, or 0. */
static uint64_t call_before(Unwinding *unwinding, uint64_t return_address)
{
    unsigned char code[MAX_CALL_LENGTH];
    size_t length = read_memory(unwinding, return_address - sizeof code, code, sizeof code)
                        ? unwinding->remote->processor->call_length(code)
                        : 0;
    return length ? return_address - length : 0;
}

static bool has_unwind_tables(Dwfl *dwfl, uint64_t address)
{
    Dwarf_CFI *(*const sources[])(Dwfl_Module *, Dwarf_Addr *) = {dwfl_module_eh_cfi, dwfl_module_dwarf_cfi};
    Dwfl_Module *module = dwfl_addrmodule(dwfl, address);
    for (size_t i = 0; module && i < COUNT_OF(sources); i++) {
        Dwarf_Addr bias;
        Dwarf_Frame *frame;
        Dwarf_CFI *tables = sources[i](module, &bias);
        if (tables && dwarf_cfi_addrframe(tables, address - bias, &frame) == 0) {
            free(frame);
            return true;
        }
    }
    return false;
}

static const char *function_at(Dwfl *dwfl, uint64_t address)
{
    Dwfl_Module *module = dwfl_addrmodule(dwfl, address);
    return module ? dwfl_module_addrname(module, address) : NULL;
}

/* The code that starts a process often has no tables, as in glibc's loader and in musl. Nothing lies beyond it. */
static bool is_start_code(const Unwinding *unwinding, uint64_t address)
{
    const Stack *stack = &unwinding->stack;
    Dwfl_Module *module = dwfl_addrmodule(unwinding->dwfl, address);
    Dwarf_Addr bias;
    GElf_Ehdr header;
    Elf *elf = module ? dwfl_module_getelf(module, &bias) : NULL;
    if (elf && gelf_getehdr(elf, &header) && header.e_entry && address - bias - header.e_entry < START_CODE_SIZE)
        return true;
    const CallFrame *callee = stack->frames.count > 1 ? &stack->frames.items[stack->frames.count - 2] : NULL;
    const char *name = callee ? function_at(unwinding->dwfl, frame_address(callee)) : NULL;
    return name && equal(name, "main");
}

static const char *why_no_tables(const Unwinding *unwinding, uint64_t address)
{
    Dwfl_Module *module = dwfl_addrmodule(unwinding->dwfl, address);
    if (!module)
        return "it runs through code that belongs to no file, such as a JIT's";
    const char *file = path_base(dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    const char *name = function_at(unwinding->dwfl, address);
    return name ? format(unwinding->arena, "'%s' in %s has no unwind tables", demangled_name(intern(name)), file)
                : format(unwinding->arena, "a function in %s has no unwind tables", file);
}

/* A frame pointer that equals the stack pointer can only be this frame's own, so it serves instead of tables. gcc's
 * code that runs a library's destructors is like that. */
static void add_frame(Unwinding *unwinding, CallFrame frame, uint64_t frame_pointer, bool is_signal_frame)
{
    Stack *stack = &unwinding->stack;
    size_t count = stack->frames.count;
    bool is_interrupted = count == stack->handler_frames;
    if (!is_interrupted && !is_signal_frame) {
        frame.call = call_before(unwinding, frame.pc);
        if (!frame.call || frame.sp <= stack->frames.items[count - 1].sp) {
            stack->problem = "one of its frames was not made by a call, as in a coroutine with a stack of its own";
            return;
        }
    }
    PUSH(unwinding->arena, stack->frames, frame);
    uint64_t address = frame_address(&frame);
    if (is_signal_frame)
        stack->handler_frames = count + 1;
    else if (!has_unwind_tables(unwinding->dwfl, address) && frame_pointer != frame.sp &&
             !(unwinding->is_whole = is_start_code(unwinding, address)))
        stack->problem = why_no_tables(unwinding, address);
}

/* Past a problem, libdwfl goes on by frame pointers, which is good enough to look for a signal handler. */
static int take_frame(Dwfl_Frame *state, void *self)
{
    Unwinding *unwinding = self;
    const Processor *processor = unwinding->remote->processor;
    Stack *stack = &unwinding->stack;
    CallFrame frame = {0};
    if (!dwfl_frame_pc(state, &frame.pc, NULL) || dwfl_frame_reg(state, processor->dwarf_sp_register, &frame.sp) != 0)
        return DWARF_CB_ABORT;
    frame.pc += unwinding->frames_seen == 0 && unwinding->begins_in_caller;
    if (++unwinding->frames_seen > MAX_UNWOUND_FRAMES) {
        stack->problem = format(unwinding->arena, "it is more than %s calls deep",
                                with_commas(unwinding->arena, MAX_UNWOUND_FRAMES));
        return DWARF_CB_ABORT;
    }
    bool is_signal_frame = has_code_at(unwinding, frame.pc, processor->signal_return);
    stack->is_in_handler |= is_signal_frame;
    uint64_t frame_pointer = 0;
    dwfl_frame_reg(state, processor->dwarf_fp_register, &frame_pointer);
    if (!stack->problem)
        add_frame(unwinding, frame, frame_pointer, is_signal_frame);
    return unwinding->is_whole ? DWARF_CB_ABORT : DWARF_CB_OK;
}

/* An innermost frame with no tables is mostly at its first instruction, or in a few lines of assembly such as clone's,
 * so the return address is on top. A thread that clone has just made has no caller at all. */
static void unwind_innermost_by_hand(Unwinding *unwinding)
{
    const Processor *processor = unwinding->remote->processor;
    uint64_t *pc = &unwinding->registers.values[processor->pc_register],
             *sp = &unwinding->registers.values[processor->sp_register], top = 0;
    const CallFrame innermost = {*pc, *sp, 0};
    if (has_unwind_tables(unwinding->dwfl, *pc) || !read_memory(unwinding, *sp, &top, sizeof top))
        return;
    unwinding->is_whole = unwinding->registers.values[processor->result_register] == 0 &&
                          has_code_at(unwinding, *pc - processor->system_call.length, processor->system_call) &&
                          !call_before(unwinding, top);
    unwinding->begins_in_caller = call_before(unwinding, top) || has_code_at(unwinding, top, processor->signal_return);
    if (!unwinding->is_whole && !unwinding->begins_in_caller)
        return;
    PUSH(unwinding->arena, unwinding->stack.frames, innermost);
    *pc = top - 1; /* inside the call, where the caller's tables apply */
    *sp += sizeof top;
}

static pid_t list_no_threads(Dwfl *dwfl, void *self, void **thread_argument)
{
    (void)dwfl, (void)self, (void)thread_argument;
    return 0;
}

static bool get_thread(Dwfl *dwfl, pid_t thread, void *self, void **thread_argument)
{
    (void)dwfl, (void)thread;
    *thread_argument = ((Unwinder *)self)->current;
    return true;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *self)
{
    (void)dwfl;
    return read_memory(((Unwinder *)self)->current, address, word, sizeof *word);
}

static bool set_registers(Dwfl_Thread *thread, void *self)
{
    const Unwinding *unwinding = self;
    Dwarf_Word values[REGISTER_COUNT];
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        values[i] = unwinding->registers.values[unwinding->remote->processor->gdb_registers[i]];
    return dwfl_thread_state_registers(thread, 0, REGISTER_COUNT, values);
}

/* libdwfl's own callback would attach with ptrace to read a file that has been deleted, and that wakes the process. */
static int open_module(Dwfl_Module *module, void **user_data, const char *path, Dwarf_Addr base, char **name, Elf **elf)
{
    (void)module, (void)user_data, (void)base, (void)name, (void)elf;
    return open(path, O_RDONLY | O_CLOEXEC);
}

static void report_modules(Dwfl *dwfl, pid_t pid)
{
    SCRATCH(arena);
    Mappings mappings = procfs_mappings(&arena, pid);
    dwfl_report_begin(dwfl);
    for (size_t first = 0, last = 0; first < mappings.count; first = ++last) {
        while (last + 1 < mappings.count && equal(mappings.items[last + 1].path, mappings.items[first].path))
            last++;
        dwfl_report_module(dwfl, mappings.items[first].path, mappings.items[first].start, mappings.items[last].end);
    }
    dwfl_report_end(dwfl, NULL, NULL);
}

static bool open_unwinder(Unwinder *unwinder, Elf *elf, pid_t pid)
{
    /* Debug files are looked for by build id alone, which never asks a server. */
    static const Dwfl_Callbacks files = {.find_elf = open_module, .find_debuginfo = dwfl_build_id_find_debuginfo};
    static const Dwfl_Thread_Callbacks threads = {.next_thread = list_no_threads,
                                                  .get_thread = get_thread,
                                                  .memory_read = read_word,
                                                  .set_initial_registers = set_registers};
    unwinder->dwfl = dwfl_begin(&files);
    return unwinder->dwfl && dwfl_attach_state(unwinder->dwfl, elf, pid, &threads, unwinder);
}

Stack stack_unwind(Arena *arena, Unwinder *unwinder, Remote *remote, Elf *elf, uint64_t thread)
{
    if (!remote->processor)
        return (Stack){.problem = "profrun does not know this processor"};
    if (!unwinder->dwfl && !open_unwinder(unwinder, elf, remote->pid))
        return (Stack){.problem = dwfl_errmsg(-1)};
    Unwinding unwinding = {arena, unwinder->dwfl, remote, TABLE(uint64_t, Chunk),
                           .registers = remote_registers(remote, thread)};
    report_modules(unwinder->dwfl, remote->pid);
    Code signal_return = remote->processor->signal_return;
    uint64_t pc = unwinding.registers.values[remote->processor->pc_register];
    /* The system call that ends a handler is about to be made. */
    if (has_code_at(&unwinding, pc - signal_return.length, signal_return))
        return (Stack){.is_in_handler = true};
    unwind_innermost_by_hand(&unwinding);
    unwinder->current = &unwinding;
    if (!unwinding.is_whole && dwfl_getthread_frames(unwinder->dwfl, (pid_t)thread, take_frame, &unwinding) != 0 &&
        !unwinding.is_whole && !unwinding.stack.problem)
        unwinding.stack.problem = "it cannot be unwound to its first frame";
    unwinder->current = NULL;
    return unwinding.stack;
}

/* A thread's trace has a heading that ends in "(lwpid 123)", a line "at 0x...", and lines "by 0x...", each with a
 * return address less one. */
Stack stack_of_blocked_thread(Arena *arena, Unwinder *unwinder, Remote *remote, uint64_t thread)
{
    if (!unwinder->traces)
        unwinder->traces = strdup(remote_monitor(remote, "v.info scheduler"));
    Unwinding unwinding = {.arena = arena, .remote = remote, .chunks = TABLE(uint64_t, Chunk)};
    const char *heading = format(arena, "(lwpid %llu)", (unsigned long long)thread);
    const char *trace = unwinder->traces ? strstr(unwinder->traces, heading) : NULL;
    Strings lines = split(arena, trace ? trace + strlen(heading) : "", '\n');
    for (size_t i = 0; i < lines.count && !strstr(lines.items[i], "(lwpid "); i++) {
        const char *caller = strstr(lines.items[i], "   by 0x"),
                   *line = caller ? caller : strstr(lines.items[i], "   at 0x");
        if (!line)
            continue;
        CallFrame frame = {.pc = strtoull(line + strlen("   at "), NULL, 16) + (caller != NULL)};
        unwinding.stack.is_in_handler |= has_code_at(&unwinding, frame.pc, remote->processor->signal_return);
        PUSH(arena, unwinding.stack.frames, frame);
    }
    return unwinding.stack;
}

void unwinder_close(Unwinder *unwinder)
{
    free(unwinder->traces);
    unwinder->traces = NULL;
    dwfl_end(unwinder->dwfl);
    unwinder->dwfl = NULL;
}
