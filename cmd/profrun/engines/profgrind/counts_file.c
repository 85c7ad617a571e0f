#include "engines/profgrind/counts_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { RELEASED_AT_ONCE = 16 << 20 };

bool counts_file_create(CountsFile *file, const char *path, Error *error)
{
    *file = (CountsFile){.fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)};
    if (file->fd < 0)
        return FAIL(error, "cannot make %s: %s", path, strerror(errno));
    file->content = malloc(MAX_COUNTS_RECORD);
    return file->content || FAIL(error, "out of memory");
}

void counts_file_close(CountsFile *file)
{
    if (file->fd >= 0)
        close(file->fd);
    free(file->content);
}

/* A record that is not whole yet is still being written. */
static bool read_record(CountsFile *file)
{
    RecordHeader header;
    if (pread(file->fd, &header, sizeof header, file->offset) != sizeof header)
        return false;
    file->is_damaged = header.length > MAX_COUNTS_RECORD || header.length % 8 || header.length == 0;
    if (file->is_damaged ||
        pread(file->fd, file->content, header.length, file->offset + (off_t)sizeof header) != (ssize_t)header.length)
        return false;
    if ((file->is_damaged = record_checksum(&header, file->content) != header.checksum))
        return false;
    file->header = header;
    file->used = 0;
    file->offset += (off_t)(sizeof header + header.length);
    if (file->offset - file->released > RELEASED_AT_ONCE)
        fallocate(file->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, file->released = file->offset);
    return true;
}

static bool is_well_formed(const CountsEntry *entry)
{
    static const size_t sizes[ENTRY_ENDED + 1] = {
        [ENTRY_BEGAN] = sizeof(uint64_t),          [ENTRY_AWAITED] = sizeof(AwaitedEntry),
        [ENTRY_PLACE] = sizeof(PlaceEntry),        [ENTRY_CONTEXT] = sizeof(ContextEntry),
        [ENTRY_ACCOUNT] = sizeof(AccountEntry),    [ENTRY_ROW] = sizeof(RowEntry),
        [ENTRY_CALL_ENDED] = sizeof(AccountEntry), [ENTRY_LABEL] = sizeof(uint64_t),
        [ENTRY_ZERO] = sizeof(uint64_t),           [ENTRY_OBEYED] = sizeof(uint64_t),
        [ENTRY_NOTICE] = sizeof(NoticeEntry),      [ENTRY_TEST_BEGAN] = sizeof(TestEntry),
        [ENTRY_WANTS_TEST] = sizeof(WantedTest),   [ENTRY_TEST_ENDED] = sizeof(uint64_t),
        [ENTRY_INPUT] = sizeof(InputEntry)};
    if (entry->kind < ENTRY_BEGAN || entry->kind > ENTRY_ENDED || entry->length < sizes[entry->kind])
        return false;
    size_t rest = entry->length - sizes[entry->kind];
    if (entry->kind == ENTRY_PLACE)
        return ((const PlaceEntry *)entry->content)->count - 1 < rest;
    const char *text = (const char *)entry->content + sizes[entry->kind];
    if (entry->kind == ENTRY_TEST_BEGAN)
        return strnlen(text, rest) + 1 < rest && !text[rest - 1];
    bool has_text = entry->kind == ENTRY_WANTS_OBJECT || entry->kind == ENTRY_LABEL || entry->kind == ENTRY_INPUT;
    return !has_text || memchr(text, '\0', rest);
}

bool counts_file_next(CountsFile *file, CountsEntry *entry)
{
    if (file->is_damaged || (file->used == file->header.length && !read_record(file)))
        return false;
    const EntryHeader *header = (const EntryHeader *)(file->content + file->used);
    *entry = (CountsEntry){(pid_t)file->header.pid, header->kind, header + 1, header->length};
    file->used += sizeof *header + header->length;
    file->is_damaged = header->length % 8 || file->used > file->header.length || !is_well_formed(entry);
    return !file->is_damaged;
}

bool counts_file_is_whole(const CountsFile *file)
{
    return !file->is_damaged && lseek(file->fd, 0, SEEK_END) == file->offset;
}
