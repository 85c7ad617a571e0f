#include "engines/dhat/regions.h"

#include "engines/dhat/allocators.h"

enum { NOT_ENTERED = -1 };

/* One region, on the way down one stack. */
typedef struct {
    size_t stack; /* the number of that stack, from 1 */
    int entry;    /* the index among the certain frames */
    bool is_armed, is_excluded, has_real_call;
    const CodePlace *may_arm, *may_enter, *may_exclude;
    const CodePlace *may_be_member; /* possible tail calls between the same two frames have no known order */
} Progress;

typedef struct {
    Arena arena;
    HeapRegions *heap;
    HeapCosts *costs;
    Progress *progress;
    VECTOR(uint32_t) touched, of_program;
    CodePlaces certain;
    size_t stack;
} Charger;

void heap_regions_open(HeapRegions *heap, const Job *job, LoadedObjects *loaded)
{
    *heap = (HeapRegions){.job = job, .places = places_open(loaded)};
    heap->regions = NEW(&heap->arena, HeapRegion, job->targets->regions.count);
    EACH (object, job->program->objects)
        branches_add_object(&heap->places.branches, *object);
    roles_open(&heap->roles, job->targets, &heap->places.branches);
    heap->stacks = stack_maker_open(&heap->places, &heap->roles);
}

void heap_regions_close(HeapRegions *heap)
{
    for (size_t i = 0; i < heap->job->targets->regions.count; i++)
        tally_release(&heap->regions[i].tally);
    stack_maker_close(&heap->stacks);
    roles_close(&heap->roles);
    places_close(&heap->places);
    arena_release(&heap->arena);
}

static Progress *progress_of(Charger *charger, uint32_t region)
{
    const Target *target = AT(charger->heap->job->targets->regions, region);
    Progress *progress = &charger->progress[region];
    if (progress->stack != charger->stack) {
        *progress = (Progress){charger->stack, target->kind == REGION_PROGRAM ? 0 : NOT_ENTERED,
                               .is_armed = !target->within.count};
        PUSH(&charger->arena, charger->touched, region);
    }
    return progress;
}

/* A function is not within itself, but its own lines and inlined copies are. */
static void pass_certain(Progress *progress, unsigned roles, int index)
{
    bool is_called = progress->is_armed && (roles & IS_MEMBER);
    if (!progress->may_enter && (roles & (IS_MEMBER | IS_IN_SPAN)))
        progress->may_enter = progress->may_arm;
    progress->may_be_member = NULL;
    progress->is_armed |= (roles & IS_WITHIN) != 0;
    progress->is_excluded |= (roles & IS_EXCLUDED) != 0;
    progress->has_real_call |= is_called;
    if (progress->entry == NOT_ENTERED && (is_called || (progress->is_armed && (roles & IS_IN_SPAN))))
        progress->entry = index;
}

static void pass_possible(Progress *progress, unsigned roles, const CodePlace *jump)
{
    if (roles & IS_WITHIN)
        progress->may_arm = jump;
    if (roles & (IS_MEMBER | IS_IN_SPAN))
        progress->may_be_member = jump;
    if (progress->may_be_member && (progress->is_armed || progress->may_arm))
        progress->may_enter = progress->may_be_member;
    if (roles & IS_EXCLUDED)
        progress->may_exclude = jump;
}

/* Whether the loader entered the library, as for a constructor. That happens whether or not the program calls the
 * library, so it is not part of the region. */
static bool is_start_up(const Charger *charger, const Target *target, size_t entry)
{
    if (!target->whole_object || target->object->is_executable)
        return false;
    const RealFunction *first = charger->certain.items[entry]->function;
    const Object *caller = entry ? charger->certain.items[entry - 1]->object : NULL;
    EACH (called, target->run_by_loader)
        if (first && called->address == first->address)
            return true;
    return caller && caller->is_loader;
}

static void settle(Charger *charger, uint32_t index, const Count *counts)
{
    const Target *target = AT(charger->heap->job->targets->regions, index);
    const Progress *progress = &charger->progress[index];
    HeapRegion *region = &charger->heap->regions[index];
    bool is_entered = progress->entry != NOT_ENTERED;
    size_t entry = is_entered ? (size_t)progress->entry : 0;
    if (is_entered && is_start_up(charger, target, entry))
        return;
    region->was_entered |= is_entered;
    if (progress->is_excluded)
        return;
    const CodePlace *doubt = is_entered ? progress->may_exclude : progress->may_enter;
    if (doubt && counts[HEAP_BLOCKS]) {
        region->doubtful_blocks = count_sum(region->doubtful_blocks, counts[HEAP_BLOCKS]);
        region->doubtful_jump = doubt;
    }
    if (!is_entered)
        return;
    CodePlaces inside = {charger->certain.items + entry, charger->certain.count - entry, 0};
    heap_costs_add(&charger->costs[index], entry ? charger->certain.items[entry - 1] : NULL, inside, counts);
    if (target->counts_copies && !progress->has_real_call)
        counts_add(charger->costs[index].tally.in_copies, counts, HEAP_EVENT_COUNT);
}

static void charge(Charger *charger, const WholeStack *stack, const Count *counts)
{
    HeapRegions *heap = charger->heap;
    charger->stack++;
    charger->touched.count = charger->certain.count = 0;
    EACH (region, charger->of_program)
        progress_of(charger, *region);
    EACH (step, stack->steps) {
        RegionRoles roles = roles_of(&heap->roles, step->place);
        EACH (role, roles)
            if (step->is_certain)
                pass_certain(progress_of(charger, role->region), role->roles, (int)charger->certain.count);
            else
                pass_possible(progress_of(charger, role->region), role->roles, step->place);
        if (step->is_certain)
            PUSH(&charger->arena, charger->certain, step->place);
    }
    if (!charger->certain.count)
        PUSH(&charger->arena, charger->certain, places_find(&heap->places, &(Image){0}, &(HeapFrame){.name = ""}));
    size_t decided = 0;
    EACH (region, charger->touched) {
        const Progress *progress = &charger->progress[*region];
        settle(charger, *region, counts);
        decided += progress->is_excluded ||
                   (progress->entry != NOT_ENTERED && !target_excludes(AT(heap->job->targets->regions, *region)));
    }
    if (stack->is_cut && decided < heap->job->targets->regions.count)
        heap->cut_blocks = count_sum(heap->cut_blocks, counts[HEAP_BLOCKS]);
}

static bool read_own_counts(Arena *arena, const Image *image, HeapFile *file, Error *error)
{
    SCRATCH(scratch);
    HeapFile inherited;
    if (!heap_file_read(arena, image->file, file, error) ||
        (image->inherited && !heap_file_read(&scratch, image->inherited, &inherited, error)))
        return false;
    if (image->inherited)
        heap_file_subtract(file, &inherited);
    KEEP_THOSE(file->stacks, stack,
               stack->counts[HEAP_BLOCKS] || stack->counts[HEAP_PEAK] || stack->counts[HEAP_UNFREED]);
    return true;
}

/* DHAT's frames are placed before any hidden tail call, since only they have the lines of the system's libraries. */
static const CodePlace **place_frames(Arena *arena, Places *places, const Image *image, const HeapFile *file)
{
    const CodePlace **frames = NEW(arena, const CodePlace *, file->frames.count);
    EACH (placed, image->objects)
        if (!is_preloaded_by_tools(placed->object->path))
            branches_add_object(&places->branches, placed->object);
    EACH (stack, file->stacks)
        EACH (frame, stack->frames)
            if (!frames[*frame])
                frames[*frame] = places_find(places, image, &file->frames.items[*frame]);
    return frames;
}

static void charge_file(Charger *charger, const Image *image, const HeapFile *file, Caveats *caveats)
{
    HeapRegions *heap = charger->heap;
    const CodePlace **frames = place_frames(&charger->arena, &heap->places, image, file);
    bool saw_rust_allocator = false;
    EACH (stack, file->stacks) {
        const WholeStack *whole = stack_make_whole(&heap->stacks, stack, frames);
        /* Rust's allocator is among the last few frames, though a wrapper may lie between it and malloc. */
        for (size_t i = whole->steps.count; !saw_rust_allocator && i-- > 0 && i + 4 >= whole->steps.count;)
            saw_rust_allocator = is_in_rust_allocator(whole->steps.items[i].place);
        charge(charger, whole, stack->counts);
    }
    warn_of_unseen_allocators(heap->job->arena, &heap->places, image, saw_rust_allocator, caveats);
}

bool heap_regions_add_image(HeapRegions *heap, const Image *image, Caveats *caveats, Error *error)
{
    const Targets *targets = heap->job->targets;
    Charger charger = {.heap = heap};
    charger.costs = NEW(&charger.arena, HeapCosts, targets->regions.count);
    charger.progress = NEW(&charger.arena, Progress, targets->regions.count);
    for (uint32_t i = 0; i < targets->regions.count; i++) {
        heap_costs_open(&charger.costs[i], MAX(heap->job->profile->stacks, 0));
        if (targets->regions.items[i].kind == REGION_PROGRAM)
            PUSH(&charger.arena, charger.of_program, i);
    }
    HeapFile file;
    bool ok = read_own_counts(&charger.arena, image, &file, error);
    if (ok)
        charge_file(&charger, image, &file, caveats);
    for (size_t i = 0; i < targets->regions.count; i++) {
        heap_costs_finish(&charger.costs[i]);
        ok = ok && tally_join_process(&heap->regions[i].tally, &charger.costs[i].tally, error);
        tally_release(&charger.costs[i].tally);
    }
    arena_release(&charger.arena);
    return ok;
}
