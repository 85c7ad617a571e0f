#include "profgrind/foresight.h"

#include <stdatomic.h>

#include "profgrind/plan.h"

static Int parent; /* the process that forks; or 0 */
static ULong taken;

/* Code that a fork has loaded is not mapped in the parent. */
static bool is_code_of_file(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return segment && segment->kind == SkFileC && segment->hasX && segment->hasR;
}

void foresight_before_fork(ThreadId thread)
{
    parent = VG_(getpid)();
    for (; taken < VG_MIN(plan.board->translated_count, MAX_FORESEEN); taken++) {
        Addr address = plan.board->translated[taken];
        if (is_code_of_file(address) && !VG_(search_transtab)(NULL, NULL, NULL, address, False))
            VG_(translate)(thread, address, False, 0, 0, True);
    }
}

void foresight_note(Addr address)
{
    if (!parent || parent == VG_(getpid)() || !is_code_of_file(address))
        return;
    ULong index = atomic_fetch_add(&plan.board->translated_count, 1);
    if (index < MAX_FORESEEN)
        plan.board->translated[index] = address;
}
