#include "profgrind/markers.h"

#include "markers/table.h"
#include "profgrind/counts.h"
#include "profgrind/regions.h"
#include "profgrind/turns.h"

typedef struct ThreadMarkers {
    ULong open, inherited;
    UInt depths[PROFRUN_MAX_MARKERS];
    Call *calls[]; /* one for each region in `marked` */
} ThreadMarkers;

static ProfrunTable *table;
static LIST(UInt) marked;

void markers_init(void)
{
    table = plan.markers_path && !plan.is_guest ? plan_map(plan.markers_path, sizeof *table) : NULL;
    for (UInt i = 0; i < plan.settings.region_count; i++)
        if (plan.regions[i].kind == KIND_MARKER)
            APPEND(marked, i);
}

static ThreadMarkers *own_markers(void)
{
    if (!self->markers)
        self->markers = VG_(calloc)("profgrind.markers", 1, sizeof(ThreadMarkers) + marked.count * sizeof(Call *));
    return self->markers;
}

void markers_set_open(ULong open)
{
    static bool has_begun;
    ThreadMarkers *markers = own_markers();
    if (open && !has_begun && plan.settings.starts_at_marker) {
        regions_start(true);
        counts_notice(NOTICE_STARTED, 0);
    }
    has_begun |= open != 0;
    ULong changed = markers->open ^ open;
    markers->open = open;
    for (UInt i = 0; changed && i < marked.count; i++) {
        UInt marker = plan.regions[marked.items[i]].marker;
        if (!(changed >> marker & 1))
            continue;
        if (open >> marker & 1) {
            markers->calls[i] = regions_open_timed(marked.items[i], self);
            turns_on_opening(marked.items[i]);
        } else {
            regions_close_timed(markers->calls[i]);
        }
    }
}

static Int search(const char *name)
{
    for (UInt i = 0; i < VG_MIN(table->count, PROFRUN_MAX_MARKERS); i++)
        if (VG_(strncmp)(table->markers[i].name, name, PROFRUN_NAME_SIZE) == 0)
            return (Int)i;
    return -1;
}

/* -1 for a marker that is not measured. Other processes add names too. */
static Int index_of(const char *name)
{
    bool fits = VG_(strlen)(name) < PROFRUN_NAME_SIZE;
    Int index = fits ? search(name) : -1;
    if (index >= 0 || !table->takes_any)
        return index;
    while (__sync_lock_test_and_set((UInt *)&table->lock, 1))
        continue;
    index = fits ? search(name) : -1;
    if (index < 0 && fits && table->count < PROFRUN_MAX_MARKERS) {
        VG_(strcpy)(table->markers[table->count].name, name);
        index = (Int)table->count++;
    }
    table->overflowed |= index < 0;
    table->lock = 0;
    return index;
}

static void begin(ThreadMarkers *markers, Int index)
{
    if (markers->depths[index]++ > 0)
        return;
    table->markers[index].calls++;
    table->markers[index].open++;
    markers_set_open(markers->open | 1ULL << index);
}

static void end(ThreadMarkers *markers, Int index)
{
    ULong bit = 1ULL << index;
    if (markers->depths[index] == 0) {
        table->markers[index].stray_ends++;
    } else if (--markers->depths[index] == 0) {
        table->markers[index].open -= !(markers->inherited & bit);
        markers->inherited &= ~bit;
        markers_set_open(markers->open & ~bit);
    }
}

/* The library reads the table's driver only once, when it attaches, so the tool does the same. */
static bool is_library_idle(void)
{
    static enum { NOT_KNOWN, IDLE, DRIVING } library;
    if (library == NOT_KNOWN)
        library = table->driver == PROFRUN_DRIVES_CALLGRIND ? DRIVING : IDLE;
    return library == IDLE;
}

void markers_on_entry(const RoleSet *roles, Addr name)
{
    char text[PROFRUN_NAME_SIZE + 1];
    if (!table || !is_library_idle())
        return;
    table->was_seen = true;
    read_program_text(roles->plan.duties & MARKS_WITHOUT_NAME ? 0 : name, text, sizeof text);
    Int index = index_of(text);
    if (index >= 0)
        (roles->plan.duties & BEGINS_MARKER ? begin : end)(own_markers(), index);
}

void markers_after_fork(void)
{
    if (self->markers)
        self->markers->inherited = self->markers->open;
}
