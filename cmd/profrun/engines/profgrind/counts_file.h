/* Reads the tool's counts while its processes append to them. No entry is handed on before its whole record has been
 * checked, and what has been read takes no more room on the disk. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"
#include "profgrind/exchange.h"

typedef struct {
    pid_t pid;
    EntryKind kind;
    const void *content; /* valid until the next is asked for */
    size_t length;       /* at least that of its kind's struct; a text in it has its end */
} CountsEntry;

typedef struct {
    int fd;
    off_t offset, released;
    RecordHeader header;
    char *content;
    size_t used; /* of the record's content */
    bool is_damaged;
} CountsFile;

/* Makes it, empty. Close it even if this fails. */
bool counts_file_create(CountsFile *file, const char *path, Error *error);
void counts_file_close(CountsFile *file);
/* False if there is none for now, or the file is damaged. */
bool counts_file_next(CountsFile *file, CountsEntry *entry);
/* For when all processes have ended, and all entries have been asked for. */
bool counts_file_is_whole(const CountsFile *file);
