/* Lanes, and what a forked child's takes over from its parent's. */
#include "engines/callgrind/collector.h"

#define BIRTH "dump born "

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

static Account *copy_what_is_open(Arena *arena, const Collector *collector, const Account *accounts)
{
    Account *copies = NEW(arena, Account, collector->ledgers.count);
    for (size_t i = 0; accounts && i < collector->ledgers.count; i++) {
        copies[i] = (Account){.is_window_open = accounts[i].is_window_open,
                              .is_inherited = true,
                              .first_number = accounts[i].first_number,
                              .last_number = accounts[i].last_number};
        EACH (visit, accounts[i].visits)
            PUSH(arena, copies[i].visits, *visit);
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

/* callgrind repeats the command in the dump's header. It has a digit for each cut: how many of its functions are
 * open, up to 9. */
const char *lanes_birth_command(Arena *arena, const Method *method, Strings open)
{
    Text command = {.arena = arena};
    text_add(&command, BIRTH);
    EACH (cut, method->cuts) {
        Strings members = {0};
        EACH (symbol, open)
            if (entries_have_symbol(cut->target->functions, *symbol))
                strings_add_once(arena, &members, *symbol);
        text_printf(&command, "%zu", MIN(members.count, 9));
    }
    return text_string(&command);
}

void lane_follow_birth(const Collector *collector, Lane *lane, const char *trigger)
{
    const char *digits = after(trigger, BIRTH);
    for (size_t i = 0; digits && i < collector->ledgers.count; i++) {
        const Cut *cut = collector->ledgers.items[i].cut;
        Account *account = &lane->accounts[i];
        size_t index = (size_t)(cut - collector->method->cuts.items);
        if (cut->target->kind != REGION_FUNCTIONS || index >= strlen(digits))
            continue;
        size_t open = (size_t)(digits[index] - '0');
        if (open == 0)
            *account = (Account){0};
        if (open >= account->visits.count)
            continue;
        account->visits.count = open;
        EACH (visit, account->visits)
            *visit = (Visit){NULL, cut_visits_are_calls(cut)};
    }
}
