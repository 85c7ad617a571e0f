#include "render/export/speedscope.h"

#include "base/json.h"
#include "base/version.h"

static json_t *sample_of(Arena *arena, const Stacks *stacks, uint32_t index, Table *names)
{
    json_t *sample = json_array();
    for (; index; index = stacks->frames.items[index].parent) {
        SCRATCH(scratch);
        const Frame *frame = &stacks->frames.items[index];
        Name name = frame->is_inlined ? intern(marked_name(&scratch, frame->name, true)) : frame->name;
        json_array_insert_new(sample, 0, json_integer(table_add(arena, names, &name)));
    }
    return sample;
}

static json_t *profile_of(Arena *arena, const View *view, Table *names)
{
    static const char *const units[] = {"none", "bytes", "nanoseconds"};
    Stacks stacks = view_stacks(arena, view);
    json_t *samples = json_array(), *weights = json_array();
    for (uint32_t index = 0; (index = stacks_next(&stacks, index, true));)
        if (stacks.frames.items[index].self > 0) {
            json_array_append_new(samples, sample_of(arena, &stacks, index, names));
            json_array_append_new(weights, json_integer(stacks.frames.items[index].self));
        }
    const char *name =
        format(arena, "%s (%s%s%s)", view->region->name, view->metric->name,
               result_is_traced(view->region) ? " traced" : "", stacks.is_inferred ? ", inferred stacks" : "");
    return json_pack("{s:s, s:o, s:s, s:i, s:I, s:o, s:o}", "type", "sampled", "name", json_text(name), "unit",
                     units[view->metric->unit], "startValue", 0, "endValue", (json_int_t)stacks.frames.items[0].total,
                     "samples", samples, "weights", weights);
}

static void write_speedscope(const Export *export)
{
    SCRATCH(arena);
    Table names = TABLE(Name, Name);
    json_t *profiles = json_array(), *frames = json_array();
    EACH (view, export->views)
        json_array_append_new(profiles, profile_of(&arena, view, &names));
    EACH_ROW (const Name, name, names)
        json_array_append_new(frames, json_pack("{s:o}", "name", json_text(*name)));
    json_t *file =
        json_pack("{s:s, s:s, s:{s:o}, s:o}", "$schema", "https://www.speedscope.app/file-format-schema.json",
                  "exporter", "profrun " PROFRUN_VERSION, "shared", "frames", frames, "profiles", profiles);
    json_dumpf(file, export->out, JSON_COMPACT);
    fputc('\n', export->out);
    json_decref(file);
}

const ExportFormat speedscope_export = {"speedscope", .keep = KEEP_STACKS, .shows_inlined = true,
                                        .is_silent_on_stacks = true, .write = write_speedscope};
