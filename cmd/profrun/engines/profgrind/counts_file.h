/* Reads the tool's counts while its processes append to the file. No entry is returned before its whole record has been
 * checked. The disk space of records that have been read is released as reading goes on. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"
#include "profgrind/exchange.h"

typedef struct {
    pid_t pid;
    EntryKind kind;
    const void *content; /* valid until the next is asked for */
    size_t length;       /* at least the size of its kind's struct; any string in it is terminated */
} CountsEntry;

typedef struct {
    int fd;
    off_t offset, released;
    RecordHeader header;
    char *content;
    size_t used; /* of the record's content */
    bool is_damaged;
} CountsFile;

/* Creates an empty file. Call counts_file_close even if this fails. */
bool counts_file_create(CountsFile *file, const char *path, Error *error);
void counts_file_close(CountsFile *file);
/* False if no entry is available yet, or if the file is damaged. */
bool counts_file_next(CountsFile *file, CountsEntry *entry);
/* Whether the file is undamaged and read to its end. Ask once all processes have ended. */
bool counts_file_is_whole(const CountsFile *file);
