/* What is kept of a source file, so that its lines can be found in another version: a short hash of each line, its
 * mark. Spaces and line ends make no difference to a mark. */
#pragma once

#include "base/intern.h"
#include "base/table.h"
#include "base/text.h"

enum { MARK_LENGTH = 4 };

typedef struct {
    Name path;
    Name marks; /* one after another; NULL if the text that was compiled is not known */
    Name build; /* the build ID of the object that has its code; or NULL */
} SourceText;

#define SOURCE_TEXTS TABLE(Name, SourceText)

/* Stands for every file of the system's and the toolchain's. */
extern const SourceText library_text;

/* Returns the marks of the file's lines. NULL if the file cannot be read, or was changed after `object` was built. */
Name read_marks(const char *path, const char *object);
/* Reads the line from disk, and trims it. NULL if the line no longer matches its mark. */
const char *source_line(Arena *arena, const SourceText *text, int64_t line);

static inline size_t line_count(Name marks)
{
    return strlen(marks) / MARK_LENGTH;
}
