/* Finding profrun, and the calls that open no region. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "internal.h"
#include "profrun.h"

NOTE(".note.profrun");

ProfrunTable *profrun_table;
bool profrun_marks;
const char *profrun_table_path;

__attribute__((constructor(101))) void profrun_attach(void)
{
    static bool tried;
    if (tried)
        return;
    tried = true;
    profrun_table_path = getauxval(AT_SECURE) ? NULL : getenv(PROFRUN_TABLE_VARIABLE);
    int fd = profrun_table_path ? open(profrun_table_path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    bool is_whole = lseek(fd, 0, SEEK_END) >= (off_t)sizeof(ProfrunTable);
    ProfrunTable *table = is_whole ? mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;
    close(fd);
    if (table == MAP_FAILED)
        return;
    if (table->version != PROFRUN_TABLE_VERSION) {
        table->unknown_library = true;
        return;
    }
    /* A child that left valgrind by exec still has the variable. */
    if (table->driver == PROFRUN_DRIVES_CALLGRIND && !RUNNING_ON_VALGRIND)
        return;
    table->was_seen = true;
    profrun_table = table;
    profrun_marks = table->driver >= PROFRUN_DRIVES_CALLGRIND;
}

int profrun_active(void)
{
    return profrun_table != NULL;
}

INLINE bool takes_dumps(void)
{
    return profrun_table &&
           (profrun_table->driver == PROFRUN_DRIVES_DUMPS || profrun_table->driver == PROFRUN_DRIVES_CALLGRIND);
}

void profrun_dump(const char *label)
{
    if (!takes_dumps())
        return;
    for (uint32_t i = 0; i < profrun_table->count; i++)
        profrun_table->markers[i].kept_calls = profrun_table->markers[i].calls;
    client_request(label ? VG_USERREQ__DUMP_STATS_AT : VG_USERREQ__DUMP_STATS, label);
}

/* A marker that is open goes on after the zeroing, so its call still counts. */
void profrun_zero(void)
{
    if (!takes_dumps())
        return;
    for (uint32_t i = 0; i < profrun_table->count; i++) {
        ProfrunMarker *marker = &profrun_table->markers[i];
        int64_t left = marker->kept_calls + marker->open;
        marker->calls = left < marker->calls ? left : marker->calls;
    }
    client_request(VG_USERREQ__DUMP_STATS_AT, PROFRUN_REQUEST_ZERO);
}

void callgrind_dumpstats(void)
{
    if (profrun_table)
        profrun_dump(NULL);
    else
        client_request(VG_USERREQ__DUMP_STATS, NULL);
}
