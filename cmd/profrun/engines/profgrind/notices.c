#include "engines/profgrind/notices.h"

#include "base/files.h"
#include "symbols/demangle.h"

bool markers_have_appeared(const CountsReader *reader)
{
    return reader->plan->counting.may_meet_markers && markers_count(reader->markers) > 0;
}

const char *shown_name(const CountsReader *reader, size_t region)
{
    const ToolRegion *planned = AT(reader->plan->regions, region);
    if (planned->is_of_real_calls)
        return NULL;
    if (planned->planned.kind == KIND_TESTS && reader->tests.run.name)
        return reader->tests.run.name;
    if (planned->planned.kind != KIND_MARKER || !reader->job->targets->implicit)
        return markers_have_appeared(reader) ? NULL : planned->target->region->name.text;
    return planned->planned.marker < markers_count(reader->markers)
               ? markers_region_name(reader->job, reader->markers, planned->planned.marker)
               : NULL;
}

static const char *name_of_roles(const CountsReader *reader, uint32_t number, const char *otherwise)
{
    const char *name = number ? *AT(reader->plan_file->role_names, number - 1) : NULL;
    return name ? copy(reader->job->arena, name) : otherwise;
}

static void note_waking(CountsReader *reader, CountedProcess *process, uint32_t roles)
{
    const PlanSettings *settings = &reader->plan->settings;
    process->may_hold_counts = true;
    reader->measurement->switches += settings->may_rest;
    if (!settings->begins_started)
        return;
    if (settings->may_rest)
        measurement_note_beginning(reader->measurement, name_of_roles(reader, roles, "a signal, a fiber or a thread"),
                                   "nothing before that is in a region");
    else
        measurement_note_beginning(reader->measurement, "the start",
                                   reader->job->profile->start == START_YES ? "instr-atstart is yes"
                                                                            : "the regions depend on all that runs");
}

static void note_start(CountsReader *reader, CountedProcess *process, uint32_t roles)
{
    const Counting *counting = &reader->plan->counting;
    reader->has_started = process->is_started = true;
    measurement_note_beginning(
        reader->measurement,
        name_of_roles(reader, roles, counting->uses_markers ? "the first marker" : "the program's request"),
        roles                      ? "instr-atstart names that function"
        : counting->reason_to_wait ? counting->reason_to_wait
                                   : "it asked");
}

static void warn_of_mapping(CountsReader *reader, const char *region, NoticeEntry notice)
{
    Arena *arena = reader->job->arena;
    Name function = rows_function_name(&reader->naming, (uint32_t)notice.object, notice.address);
    const DescribedObject *object =
        notice.object ? table_row(&reader->plan_file->objects, (uint32_t)notice.object - 1) : NULL;
    WARN_OF_REGION(arena, reader->measurement->caveats, LOST_ALLOCATIONS, region,
                   ": '%s' in %s took memory straight from the system, and profrun does not see what is allocated from "
                   "that; make the program use malloc for this run, or `exclude` that function",
                   brief_name(arena, function), object ? path_base(object->path) : "no file");
}

static void warn_of_region(CountsReader *reader, NoticeEntry notice)
{
    const Job *job = reader->job;
    Measurement *measurement = reader->measurement;
    const ToolRegion *region = AT(reader->plan->regions, notice.subject);
    const char *name = shown_name(reader, notice.subject);
    if (!name)
        return;
    if (notice.kind == NOTICE_ALREADY_OPEN)
        WARN_OF_REGION(job->arena, measurement->caveats, NOTE_INEXACT, name,
                       ": it was already open when counting began, so that call is not measured whole; start counting "
                       "before the call begins");
    else if (notice.kind == NOTICE_INTERLEAVED && region->planned.kind == KIND_WINDOW)
        counting_warn_of_interleaving(job, name, measurement);
    else if (notice.kind == NOTICE_INTERLEAVED || notice.kind == NOTICE_JOINED)
        counting_warn_of_overlap(job, name, notice.kind == NOTICE_JOINED, measurement);
    else if (notice.kind == NOTICE_LEFT_OPEN)
        counting_warn_of_open_window(job, region->target->region, measurement);
    else if (notice.kind == NOTICE_RUNS_NATIVELY)
        WARN_OF_REGION(
            job->arena, measurement->caveats, LOST_PROGRAM, name,
            " starts a program that valgrind cannot run, such as one that is setuid, 32-bit or built "
            "with a sanitizer, so that work is not in it; if that is meant, name it in `children: {skip: NAME}`");
    else if (notice.kind == NOTICE_MAPS_MEMORY)
        warn_of_mapping(reader, name, notice);
    else if (notice.kind == NOTICE_UNSURE_PEAK)
        WARN_OF_REGION(job->arena, measurement->caveats, LOST_ALLOCATIONS, name,
                       ": some of its calls or threads count and others do not, and both allocated, so its peak and "
                       "unfreed may include blocks that do not count; remove `skip` and `count`, or set its `threads`");
    else if (notice.kind == NOTICE_LOST_TRACK &&
             (region->planned.kind != KIND_PROGRAM || target_excludes(region->target)))
        WARN_OF_REGION(
            job->arena, measurement->caveats, LOST_CALLS, name,
            ": a function in it returned somewhere other than its caller, as when stacks are copied or moved, so costs "
            "that span a switch of stacks may be wrong; measure the whole program, or a function that runs between two "
            "switches");
}

bool notices_take(CountsReader *reader, CountedProcess *process, NoticeEntry notice)
{
    size_t subjects =
        notice.kind >= NOTICE_ALREADY_OPEN ? reader->plan->regions.count : reader->plan_file->role_names.count + 1;
    if (notice.kind >= NOTICE_KINDS || notice.subject >= subjects || notice.object > reader->plan_file->objects.count)
        return false;
    if (notice.kind == NOTICE_WOKE) {
        note_waking(reader, process, notice.subject);
    } else if (notice.kind == NOTICE_RESTS || notice.kind == NOTICE_FINISHED) {
        reader->measurement->switches++;
        process->has_finished = notice.kind == NOTICE_FINISHED;
        process->may_hold_counts = !process->has_finished;
    } else if (notice.kind == NOTICE_STARTED) {
        note_start(reader, process, notice.subject);
    } else if (notice.kind == NOTICE_STOPPED) {
        process->is_started = false;
        counting_warn_of_stop(reader->job, &reader->plan->counting, reader->measurement);

    } else if (notice.kind >= NOTICE_LEFT_OPEN) {
        PUSH(&process->definitions.arena, process->at_end, notice);
    } else {
        warn_of_region(reader, notice);
    }
    return true;
}

void notices_take_last(CountsReader *reader, CountedProcess *process)
{
    EACH (notice, process->at_end)
        warn_of_region(reader, *notice);
    process->at_end.count = 0;
}
