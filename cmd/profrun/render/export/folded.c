#include "render/export/folded.h"

#include "base/unicode.h"

static void add_frame(Text *path, const char *name)
{
    SCRATCH(arena);
    text_printf(path, "%s%s", path->length ? ";" : "", replaced(&arena, printable(&arena, name, ""), ";", ":"));
}

static void write_folded(const Export *export)
{
    EACH (view, export->views) {
        SCRATCH(arena);
        Stacks stacks = view_stacks(&arena, view);
        size_t *lengths = NEW(&arena, size_t, stacks.frames.count);
        Text path = {.arena = &arena};
        if (export->views.count > 1)
            add_frame(&path, view->region->name);
        lengths[0] = path.length;
        for (uint32_t index = 0; (index = stacks_next(&stacks, index, true));) {
            const Frame *frame = &stacks.frames.items[index];
            path.length = lengths[frame->parent];
            add_frame(&path, marked_name(&arena, frame->name, frame->is_inlined));
            lengths[index] = path.length;
            if (frame->self)
                fprintf(export->out, "%s %lld\n", text_string(&path), (long long)frame->self);
        }
    }
}

const ExportFormat folded_export = {"folded", .keep = KEEP_STACKS, .shows_inlined = true, .is_silent_on_stacks = true,
                                    .write = write_folded};
