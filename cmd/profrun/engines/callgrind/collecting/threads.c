#include "engines/callgrind/collecting/threads.h"

#define BIRTH "dump born "

/* A child's first dump begins at the block count where its parent's last ended. Processes that began instrumenting
 * at the same place have the same counts, so the parent is part of the key; 0 stands for the latest with that count. */
typedef struct {
    uint64_t block, thread;
    int64_t parent;
} InheritanceKey;

typedef struct {
    int64_t child, parent;
} Parentage;

typedef struct {
    InheritanceKey key;
    uint64_t markers;
    ThreadAccount *accounts; /* with no costs */
} Inheritance;

void threads_init(Collector *collector)
{
    collector->inheritances = TABLE(InheritanceKey, Inheritance);
    collector->parents = TABLE(int64_t, Parentage);
}

void threads_note_parent(Collector *collector, pid_t child, pid_t parent)
{
    ((Parentage *)table_put(&collector->arena, &collector->parents, &(int64_t){child}))->parent = parent;
}

static ThreadAccount *copy_what_is_open(Arena *arena, const Collector *collector, const ThreadAccount *accounts)
{
    ThreadAccount *copies = NEW(arena, ThreadAccount, collector->regions.count);
    for (size_t i = 0; accounts && i < collector->regions.count; i++) {
        copies[i] = (ThreadAccount){.is_window_open = accounts[i].is_window_open,
                                    .is_inherited = true,
                                    .first_number = accounts[i].first_number,
                                    .last_number = accounts[i].last_number};
        EACH (visit, accounts[i].visits)
            PUSH(arena, copies[i].visits, *visit);
    }
    return copies;
}

ThreadState *threads_find(Collector *collector, pid_t pid, const Header *header)
{
    EACH (thread, collector->threads)
        if (thread->pid == pid && thread->number == header->thread)
            return thread;
    const Parentage *known = table_get(&collector->parents, &(int64_t){pid});
    const Inheritance *inherited =
        table_get(&collector->inheritances,
                  &(InheritanceKey){header->first_block, (uint64_t)header->thread, known ? known->parent : 0});
    ThreadState thread = {.pid = pid, .number = header->thread, .markers = inherited ? inherited->markers : 0};
    thread.accounts = copy_what_is_open(&thread.arena, collector, inherited ? inherited->accounts : NULL);
    PUSH(&collector->arena, collector->threads, thread);
    return &collector->threads.items[collector->threads.count - 1];
}

static bool has_anything_open(const Collector *collector, const ThreadState *thread)
{
    for (size_t i = 0; i < collector->regions.count; i++)
        if (thread->accounts[i].is_window_open || thread->accounts[i].visits.count || thread->accounts[i].first_number)
            return true;
    return thread->markers != 0;
}

/* Between the dump before fork and the fork itself, another thread or profrun may dump too. */
void threads_save_for_child(Collector *collector, pid_t pid, const Header *header)
{
    EACH (thread, collector->threads) {
        if (thread->pid != pid || !thread->has_forked)
            continue;
        thread->has_forked = has_anything_open(collector, thread);
        Inheritance left = {{header->last_block, (uint64_t)thread->number, 0}, thread->markers, NULL};
        if (!thread->has_forked && !table_get(&collector->inheritances, &left.key))
            continue;
        left.accounts = copy_what_is_open(&collector->arena, collector, thread->accounts);
        *(Inheritance *)table_put(&collector->arena, &collector->inheritances, &left.key) = left;
        left.key.parent = pid;
        *(Inheritance *)table_put(&collector->arena, &collector->inheritances, &left.key) = left;
    }
}

/* callgrind repeats the command in the dump's header. It has a digit for each region: how many of its functions are
 * open, up to 9. */
const char *threads_birth_command(Arena *arena, const CallgrindPlan *plan, Strings open)
{
    Text command = {.arena = arena};
    text_add(&command, BIRTH);
    EACH (region_plan, plan->regions) {
        Strings members = {0};
        EACH (symbol, open)
            if (entries_have_symbol(region_plan->target->functions, *symbol))
                strings_add_once(arena, &members, *symbol);
        text_printf(&command, "%zu", MIN(members.count, 9));
    }
    return text_string(&command);
}

void threads_follow_birth(const Collector *collector, ThreadState *thread, const char *trigger)
{
    const char *digits = after(trigger, BIRTH);
    for (size_t i = 0; digits && i < collector->regions.count; i++) {
        const RegionPlan *region_plan = collector->regions.items[i].plan;
        ThreadAccount *account = &thread->accounts[i];
        size_t index = (size_t)(region_plan - collector->plan->regions.items);
        if (region_plan->target->kind != REGION_FUNCTIONS || index >= strlen(digits))
            continue;
        size_t open = (size_t)(digits[index] - '0');
        if (open == 0)
            *account = (ThreadAccount){0};
        if (open >= account->visits.count)
            continue;
        account->visits.count = open;
        EACH (visit, account->visits)
            *visit = (Visit){NULL, visits_are_calls(region_plan)};
    }
}
