/* The tool's interface to valgrind's core, and its memory, lists and tables. A valgrind tool has no libc. */
#pragma once

#include <stdbool.h>

#include "pub_tool_basics.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"

#include "profgrind/exchange.h"

/* The core has these in every version from 3.19 on, but its installed headers lack them. */
extern void VG_(discard_translations)(Addr start, ULong length, const HChar *reason);
extern SysRes VG_(do_syscall)(UWord number, UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord);
extern Int VG_(check_executable)(Bool *is_setuid, const HChar *path, Bool allows_setuid);
extern SysRes VG_(am_mmap_anon_float_client)(SizeT length, Int protection);

extern void VG_(do_atfork_pre)(ThreadId thread), VG_(do_atfork_parent)(ThreadId thread),
    VG_(do_atfork_child)(ThreadId thread);

extern Bool VG_(search_transtab)(Addr *code, UShort *sector, UShort *entry, Addr address, Bool updates_cache);
extern Bool VG_(translate)(ThreadId thread, Addr address, Bool debugs, Int verbosity, ULong blocks_run, Bool redirects);

extern Addr VG_(client_freeres_wrapper);
extern Int VG_(fd_hard_limit);
extern Bool VG_(extend_stack)(ThreadId thread, Addr address);
extern Int VG_(safe_fd)(Int fd);
extern void *VG_(get_ThreadState)(ThreadId thread);
extern SysRes VG_(pread)(Int fd, void *buffer, Int count, OffT offset);
extern SysRes VG_(am_shared_mmap_file_float_valgrind)(SizeT length, UInt protection, Int fd, Off64T offset);

enum { TIMED_OUT = 110 /* ETIMEDOUT */ };

/* Ends the process. profrun shows the message, and keeps no figure of the run. */
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);

/* Zeroed memory that is never released. */
__attribute__((returns_nonnull)) void *allocate(SizeT size);
/* Makes room for `count` items in an array from VG_(malloc), which may be NULL. New items are zeroed. */
__attribute__((returns_nonnull)) void *reserve(void *items, UInt *capacity, UInt count, SizeT item_size);
#define APPEND(list, item) \
    ((list).items = reserve((list).items, &(list).capacity, (list).count + 1, sizeof *(list).items), \
     (list).items[(list).count++] = (item))
#define LIST(type) \
    struct { \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        UInt count, capacity; \
    }

#define EACH(item, list) \
    for (__typeof__((list).items) item = (list).items; (item) < (list).items + (list).count; (item)++) /* NOLINT */
/* Moves the last item into the removed item's position. */
#define REMOVE(list, item) (*(item) = (list).items[--(list).count])

static inline SysRes call_system(UWord number, UWord a, UWord b, UWord c, UWord d, UWord e)
{
    return VG_(do_syscall)(number, a, b, c, d, e, 0, 0, 0);
}

/* Copies from the program's memory, if all of that can be read. */
bool read_program(Addr address, void *into, SizeT size);
/* Stores a word in the program's memory, if that address is writable. */
bool write_program(Addr address, UWord word);
/* Copies a string from the program's memory. It is cut short at `size`, or at the first unreadable byte. */
void read_program_text(Addr address, char *into, SizeT size);

/* A hash table that interns keys. A row begins with its key, which must be whole words with no padding. Rows never
 * move. */
typedef struct {
    const char *what; /* for the message when it is full */
    SizeT key_size, row_size;
    struct TableSlot *slots;
    UInt count, capacity;
} Table;

enum { MAX_TABLE_ROWS = 1 << 26 };

/* Finds or adds the key's row. A new row is zeroed after its key, and sets `*is_new` unless that is NULL. */
__attribute__((returns_nonnull)) void *table_put(Table *table, const void *key, bool *is_new);
