#include "profgrind/counts.h"

static Int file = -1;
static const Board *board;
static struct {
    RecordHeader header;
    char content[MAX_COUNTS_RECORD];
} record;

void counts_open(const char *path, const Board *shared)
{
    board = shared;
    file = VG_(fd_open)(path, VKI_O_WRONLY | VKI_O_APPEND, 0);
    if (file < 0)
        give_up("it cannot open %s; has the program changed its user or root folder?", path);
    file = VG_(safe_fd)(file);
}

void *counts_add(EntryKind kind, SizeT length)
{
    EntryHeader header = {kind, padded_length(length)};
    if (record.header.length + sizeof header + header.length > sizeof record.content)
        counts_send();
    char *entry = record.content + record.header.length;
    record.header.length += sizeof header + header.length;
    *(EntryHeader *)entry = header;
    for (UInt i = 0; i < header.length / sizeof(ULong); i++)
        ((ULong *)(entry + sizeof header))[i] = 0;
    return entry + sizeof header;
}

void counts_add_number(EntryKind kind, ULong number)
{
    *(ULong *)counts_add(kind, sizeof number) = number;
}

void counts_send(void)
{
    Int length = (Int)(sizeof record.header + record.header.length);
    if (file >= 0 && record.header.length) {
        record.header.pid = VG_(getpid)();
        record.header.checksum = record_checksum(&record.header, record.content);
        if (VG_(write)(file, &record, length) != length)
            give_up("it could not write its counts: the disk under TMPDIR is full, or the size of files is limited");
        /* profrun polls the log, so an empty line there makes it read the new counts. */
        if (!board->is_over)
            VG_(printf)("\n");
    }
    record.header.length = 0;
}

void counts_notice_of(NoticeEntry notice)
{
    static UShort given[MAX_PLANNED_REGIONS];
    if (notice.kind >= NOTICE_ALREADY_OPEN && notice.kind < NOTICE_INHERITED) {
        if (given[notice.subject] >> notice.kind & 1)
            return;
        given[notice.subject] |= 1 << notice.kind;
    }
    *(NoticeEntry *)counts_add(ENTRY_NOTICE, sizeof notice) = notice;
    counts_send();
}

void counts_notice(NoticeKind kind, UInt subject)
{
    counts_notice_of((NoticeEntry){.kind = kind, .subject = subject});
}

void counts_close(void)
{
    counts_send();
    if (file >= 0)
        VG_(close)(file);
    file = -1;
}
