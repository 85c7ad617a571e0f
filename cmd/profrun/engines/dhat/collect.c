#include "engines/dhat/collect.h"

#include <sys/wait.h>

#include "engines/advice.h"
#include "engines/dhat/regions.h"
#include "engines/valgrind/tool.h"
#include "symbols/demangle.h"

static bool is_whole(const Image *image)
{
    return image->file && (image->inherited || !image->is_forked);
}

static const Image *last_of_main(const HeapProcesses *processes, pid_t pid)
{
    const Image *last = NULL;
    EACH (image, processes->images)
        last = (*image)->pid == pid ? *image : last;
    return last;
}

static void warn_of_processes(const Job *job, const HeapProcesses *processes, Measurement *measurement)
{
    Arena *arena = job->arena;
    const Image *main = last_of_main(processes, measurement->outcome.pid);
    int status = measurement->outcome.status;
    bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL, has_whole_program = false;
    EACH (image, processes->images) {
        if (is_whole(*image))
            continue;
        measurement->lost_counts |= was_killed && *image == main;
        WARN_OF_CAUSE(
            arena, measurement->caveats, LOST_PROCESS, NULL, "SIGKILL",
            "the allocations of process %d are lost: it was killed by SIGKILL, or made the exec system call itself",
            (*image)->pid);
    }
    if (main && !main->has_ended && !was_killed)
        tool_warn_of_exec(job, measurement);
    if (processes->unclaimed_files)
        WARN(arena, measurement->caveats, LOST_PROCESS,
             "a child was made without libc's fork, so its allocations cannot be told from its parent's, and are left "
             "out");
    EACH (target, job->targets->regions)
        has_whole_program |= target->kind == REGION_PROGRAM;
    if (processes->starts_programs && has_whole_program && job->profile->children == UNSET && !tool_follows_exec(job))
        WARN(arena, measurement->caveats, LOST_PROGRAM,
             "the program starts another, whose allocations are not counted; set `children: yes` to count them, or "
             "`children: no` to leave them out");
}

static void keep_files(const Job *job, const HeapProcesses *processes, Measurement *measurement)
{
    const Image *main = last_of_main(processes, measurement->outcome.pid);
    size_t others = 0;
    EACH (image, processes->images) {
        const char *path = *image == main ? format(job->arena, "%s/dhat.out", processes->workspace)
                                          : format(job->arena, "%s/dhat-%zu.out", processes->workspace, ++others);
        if ((*image)->file && rename((*image)->file, path) == 0)
            PUSH(job->arena, measurement->engine_files, path);
    }
}

static void warn_of_tail_call(const Job *job, const char *name, const HeapRegion *region, Caveats *caveats)
{
    Arena *arena = job->arena;
    WARN_OF_CAUSE(arena, *caveats, LOST_ALLOCATIONS, name, region->doubtful_jump->key.name,
                  " may be off by up to %s: '%s' ends in a tail call, which takes it off the stack, and the code does "
                  "not show whether that call led to the allocations; build with -fno-optimize-sibling-calls, or "
                  "measure its caller",
                  counted(arena, region->doubtful_blocks, "allocation"),
                  brief_name(arena, region->doubtful_jump->key.name));
}

static void add_region(const Job *job, const Probes *probes, size_t index, HeapRegion *found, Measurement *measurement)
{
    Arena *arena = job->arena;
    const Target *target = AT(job->targets->regions, index);
    Result region = {
        .name = target->region->name.text, .optional = target->region->optional == YES, .tally = found->tally};
    found->tally = (Tally){0};
    Sighting sighting = found->was_entered ? SEEN_RUNNING : probes_sighting(probes, index);
    if (sighting == SEEN_NEVER)
        region.why_empty = probes->can_see
                               ? why_never_called(arena, target)
                               : "it allocated nothing, and only vgdb on x86-64 can show whether it ran at all";
    else if (measurement->lost_counts && region.tally.costs.functions.count == 0)
        region.why_empty = "its counts were lost";
    region.tally.calls = region.why_empty ? 0 : UNKNOWN_CALLS;
    if (!target_is_whole(target))
        region.accuracy = "its peak is only what it held at the program's peak";
    if (sighting == SEEN_SOMEWHERE)
        WARN_OF_REGION(arena, measurement->caveats, NOTE_ENGINE, region.name,
                       " allocated nothing. Its code ran, but perhaps never under its `within` function, which is "
                       "called too often to follow; run it with callgrind to see its calls");
    if (found->doubtful_blocks && (!region.why_empty || !probes->can_see))
        warn_of_tail_call(job, region.name, found, &measurement->caveats);
    PUSH(arena, measurement->regions, region);
}

/* A region of the whole program counts every allocation, even one whose stack is cut short. */
static void warn_of_cut_stacks(const Job *job, Count blocks, Measurement *measurement)
{
    EACH (target, job->targets->regions)
        if (!target_is_whole(target))
            WARN_OF_CAUSE(job->arena, measurement->caveats, LOST_ALLOCATIONS, target->region->name.text, "deep stacks",
                          ": the stacks of %s are deeper than %d calls, or could not be followed to their start, so a "
                          "region that began further up lacks them; for a function that calls itself, set `valgrind: "
                          "{args: [--merge-recursive-frames=1]}`, or else measure a function nearer to the allocations",
                          counted(job->arena, blocks, "allocation"), MAX_STACK_DEPTH);
}

bool dhat_collect(const Job *job, const HeapProcesses *processes, const Probes *probes, Measurement *measurement,
                  Error *error)
{
    HeapRegions heap;
    heap_regions_open(&heap, job, processes->loaded);
    warn_of_processes(job, processes, measurement);
    bool ok = true;
    EACH (image, processes->images)
        ok = ok && (!is_whole(*image) || heap_regions_add_image(&heap, *image, &measurement->caveats, error));
    for (size_t i = 0; ok && i < job->targets->regions.count; i++)
        add_region(job, probes, i, &heap.regions[i], measurement);
    if (heap.cut_blocks)
        warn_of_cut_stacks(job, heap.cut_blocks, measurement);
    heap_regions_close(&heap);
    keep_files(job, processes, measurement);
    return ok;
}
