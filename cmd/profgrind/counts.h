/* Writes the counts file. Entries wait in a buffer until it is full or sent. */
#pragma once

#include "profgrind/core.h"

void counts_open(const char *path, const Board *shared);
/* Room for an entry's content, zeroed. It must be filled in before the next is added. */
__attribute__((returns_nonnull)) void *counts_add(EntryKind kind, SizeT length);
void counts_add_number(EntryKind kind, ULong number);
void counts_send(void);
/* Adds and sends a notice. The kinds from NOTICE_ALREADY_OPEN to NOTICE_UNSURE_PEAK are sent once per region. */
void counts_notice(NoticeKind kind, UInt subject);
/* The same, for a notice that names a function. */
void counts_notice_of(NoticeEntry notice);
/* Sends what is buffered. Later entries are discarded. */
void counts_close(void);
