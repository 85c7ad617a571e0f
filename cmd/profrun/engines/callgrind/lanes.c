/* Lanes, and what a forked child's takes over from its parent's. */
#include "engines/callgrind/collector.h"

/* A child's first dump begins at the block count where its parent's last ended. */
typedef struct {
    uint64_t block, thread;
} InheritanceKey;

typedef struct {
    InheritanceKey key;
    uint64_t markers;
    Account *accounts; /* with no costs */
} Inheritance;

void lanes_init(Collector *collector)
{
    collector->inheritances = TABLE(InheritanceKey, Inheritance);
}

/* Under `threads: all`, the child's own dumps must show again which visits are calls. */
static Account *copy_what_is_open(Arena *arena, const Collector *collector, const Account *accounts)
{
    Account *copies = NEW(arena, Account, collector->ledgers.count);
    for (size_t i = 0; accounts && i < collector->ledgers.count; i++) {
        copies[i] = (Account){.is_window_open = accounts[i].is_window_open,
                              .is_inherited = true,
                              .first_number = accounts[i].first_number,
                              .last_number = accounts[i].last_number};
        EACH (visit, accounts[i].visits)
            PUSH(arena, copies[i].visits,
                 (Visit){visit->symbol, visit->is_call && !collector->ledgers.items[i].cut->spans_threads});
    }
    return copies;
}

Lane *lane_for(Collector *collector, pid_t pid, const Header *header)
{
    EACH (lane, collector->lanes)
        if (lane->pid == pid && lane->thread == header->thread)
            return lane;
    const Inheritance *inherited =
        table_get(&collector->inheritances, &(InheritanceKey){header->first_block, (uint64_t)header->thread});
    Lane lane = {.pid = pid, .thread = header->thread, .markers = inherited ? inherited->markers : 0};
    lane.accounts = copy_what_is_open(&lane.arena, collector, inherited ? inherited->accounts : NULL);
    PUSH(&collector->arena, collector->lanes, lane);
    return &collector->lanes.items[collector->lanes.count - 1];
}

static bool has_anything_open(const Collector *collector, const Lane *lane)
{
    for (size_t i = 0; i < collector->ledgers.count; i++)
        if (lane->accounts[i].is_window_open || lane->accounts[i].visits.count || lane->accounts[i].first_number)
            return true;
    return lane->markers != 0;
}

/* Between the dump before fork and the fork itself, another thread or profrun may dump too. */
void lanes_bequeath(Collector *collector, pid_t pid, const Header *header)
{
    EACH (lane, collector->lanes) {
        if (lane->pid != pid || !lane->has_forked)
            continue;
        lane->has_forked = has_anything_open(collector, lane);
        if (!lane->has_forked)
            continue;
        Inheritance *left = table_put(&collector->arena, &collector->inheritances,
                                      &(InheritanceKey){header->last_block, (uint64_t)lane->thread});
        left->markers = lane->markers;
        left->accounts = copy_what_is_open(&collector->arena, collector, lane->accounts);
    }
}
