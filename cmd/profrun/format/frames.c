#include "format/frames.h"

#include <inttypes.h>

#include "format/names.h"
#include "format/numbers.h"

/* Other code follows a frame's callers by recursion, so their number must be bounded. */
enum { MAX_FRAME_DEPTH = 1024 };

static uint32_t text_number(FrameWriter *writer, Name text)
{
    SCRATCH(arena);
    uint32_t known = writer->texts.count, number = text ? 1 + table_add(writer->arena, &writer->texts, &text) : 0;
    if (number > known)
        fprintf(
            writer->out, "#frame-text=%s\n",
            replaced(&arena, replaced(&arena, path_in_original(&arena, writer->copy, text), "\n", "\\n"), "\r", "\\r"));
    return number;
}

static uint32_t frame_number(FrameWriter *writer, const SourceFrame *frame)
{
    uint32_t row = frame ? table_find(&writer->frames, &frame) : NO_ROW;
    if (!frame || row != NO_ROW)
        return row + 1;
    uint32_t caller = frame_number(writer, frame->caller), name = text_number(writer, frame->name),
             file = text_number(writer, frame->file), call_file = text_number(writer, frame->call_file);
    fprintf(writer->out, "#frame-new=%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 "\n", caller,
            name, file, frame->line, call_file, frame->call_line);
    return 1 + table_add(writer->arena, &writer->frames, &frame);
}

void frames_write(FrameWriter *writer, const SourceFrame *frame)
{
    if (frame == writer->present)
        return;
    if (!writer->texts.row_size)
        writer->texts = writer->frames = TABLE(void *, void *);
    uint32_t number = frame_number(writer, frame);
    fprintf(writer->out, "#frame=%" PRIu32 "\n", number);
    writer->present = frame;
}

static bool read_frame(Arena *arena, FrameReader *reader, Table *spellings, const char *next)
{
    enum { CALLER, NAME, FILE_NAME, LINE, CALL_FILE, CALL_LINE, FIELDS };
    uint64_t fields[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        if (!(next = scan_number(next + (i > 0 && *next == ','), &fields[i])) || fields[i] > UINT32_MAX)
            return false;
    if (fields[CALLER] > reader->frames.count || !fields[NAME] || !fields[FILE_NAME] ||
        MAX(fields[CALL_FILE], MAX(fields[NAME], fields[FILE_NAME])) > reader->texts.count ||
        !fields[CALLER] != !fields[CALL_FILE])
        return false;
    SourceFrame frame = {*AT(reader->texts, fields[NAME] - 1),
                         first_spelling(arena, spellings, *AT(reader->texts, fields[FILE_NAME] - 1)),
                         fields[CALLER] ? *AT(reader->frames, fields[CALLER] - 1) : NULL,
                         fields[CALL_FILE] ? first_spelling(arena, spellings, *AT(reader->texts, fields[CALL_FILE] - 1))
                                           : NULL,
                         (uint32_t)fields[LINE],
                         (uint32_t)fields[CALL_LINE]};
    int depth = 0;
    for (const SourceFrame *caller = frame.caller; caller; caller = caller->caller)
        depth++;
    PUSH(arena, reader->frames, source_frame_intern(frame));
    return depth <= MAX_FRAME_DEPTH;
}

const char *frames_read(Arena *arena, FrameReader *reader, Table *spellings, const char *comment,
                        const SourceFrame **present)
{
    static const char damaged[] = "this #frame comment is malformed, so the file is damaged";
    const char *rest;
    uint64_t number;
    if ((rest = after(comment, "#frame="))) {
        if (!scan_number(rest, &number) || number > reader->frames.count)
            return damaged;
        *present = number ? *AT(reader->frames, number - 1) : NULL;
    } else if ((rest = after(comment, "#frame-text="))) {
        PUSH(arena, reader->texts, intern_bytes(rest, length_without_blanks(rest)));
    } else if ((rest = after(comment, "#frame-new=")) && !read_frame(arena, reader, spellings, rest)) {
        return damaged;
    }
    return NULL;
}
