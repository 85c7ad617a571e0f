/* Where the reader stands in a file. reader.c takes any line, and plain_lines.c the commonest, more quickly. */
#pragma once

#include "format/frames.h"
#include "format/numbers.h"
#include "format/sink.h"

typedef enum { AWAIT_NOTHING, AWAIT_CALL, AWAIT_JUMP } Awaited;

typedef struct {
    Arena arena;
    const Sink *sink;
    Error *error;
    const char *problem;
    long line_number;
    Part part;
    bool in_body, saw_part;
    Count sums[MAX_EVENTS];

    Names files, objects, functions;
    Name object, function_file, callee_object, callee_file, jump_file;
    FrameReader frames;
    Site site;
    bool has_function;
    bool has_plain_lines; /* costs have begun, with one event, and only line numbers as positions */
    Slot *callee, unnumbered_callee;
    uint64_t position[MAX_POSITIONS];

    Awaited awaited; /* what the next cost line belongs to */
    CallKey call;
    Count call_count;
    bool is_call_open; /* the next, by a comment of profrun's */
    Jump jump;

    Text pending; /* a name line, held in case a line break in a path continues it */
    long pending_line;
} Reader;

static inline bool begins_cost_line(char byte)
{
    return is_digit(byte) || byte == '+' || byte == '-' || byte == '*';
}

static inline uint32_t function_of(const Reader *reader, Slot *slot, Name file, Name object)
{
    if (slot->text != file || slot->object != object) {
        slot->function = reader->sink->function(reader->sink->self, slot->name, file, object);
        slot->text = file;
        slot->object = object;
    }
    return slot->function;
}

/* The function that a `calls=` line calls. The file and object that were named for it are used up. */
static inline uint32_t take_callee(Reader *reader)
{
    Name file = reader->callee_file ? reader->callee_file : reader->site.file;
    Name object = reader->callee_object ? reader->callee_object : reader->object;
    reader->callee_file = reader->callee_object = NULL;
    return function_of(reader, reader->callee, file, object);
}
