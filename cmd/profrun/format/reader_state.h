/* The reader's state. It is shared by reader.c, which reads any line, and plain_lines.c, the fast path for the
 * commonest lines. */
#pragma once

#include "format/frames.h"
#include "format/numbers.h"
#include "format/sink.h"

typedef enum { AWAIT_NOTHING, AWAIT_CALL, AWAIT_JUMP } Awaited;

/* A cache for one function name: the file and object that it last appeared with, and the sink's number for that
 * function. They are nearly always the same the next time. */
typedef struct {
    Name file, object;
    uint32_t function;
} LastPlace;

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
    VECTOR(Name) paths;            /* what the slots of files and objects stand for */
    VECTOR(LastPlace) last_places; /* indexed by the sink's number for a function name */
    Name object, function_file, callee_object, callee_file, jump_file;
    FrameReader frames;
    Table spellings; /* of files */
    Site site;
    bool has_function;
    bool has_plain_lines; /* costs have begun, with one event, and only line numbers as positions */
    Slot callee, unnumbered_path;
    uint64_t position[MAX_POSITIONS];

    Awaited awaited; /* what the next cost line belongs to */
    CallKey call;
    Count call_count;
    bool is_call_open; /* OPEN_CALL_COMMENT has marked the next call */
    Jump jump;

    Text pending; /* a name line, held in case a line break in a path continues it */
    long pending_line;
} Reader;

static inline bool begins_cost_line(char byte)
{
    return is_digit(byte) || byte == '+' || byte == '-' || byte == '*';
}

static inline uint32_t function_of(const Reader *reader, Slot name, Name file, Name object)
{
    LastPlace *last = &reader->last_places.items[name - 1];
    if (last->file != file || last->object != object)
        *last = (LastPlace){file, object, reader->sink->function(reader->sink->self, name - 1, file, object)};
    return last->function;
}

/* The function that a `calls=` line calls. Resets the callee's file and object, which apply to one call only. */
static inline uint32_t take_callee(Reader *reader)
{
    Name file = reader->callee_file ? reader->callee_file : reader->site.file;
    Name object = reader->callee_object ? reader->callee_object : reader->object;
    reader->callee_file = reader->callee_object = NULL;
    return function_of(reader, reader->callee, file, object);
}
