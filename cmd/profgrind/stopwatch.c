#include "profgrind/stopwatch.h"

/* One clock function may call another, through a few frames. Only the outermost call is a reading. */
static bool is_inside_reading(void)
{
    enum { DEPTH = 8 };
    const Frame *frame = self->cursor.top;
    for (UInt i = 0; i < DEPTH && frame > self->frames; i++, frame--) {
        const RoleSet *roles = frame_function(frame)->entry_roles;
        if (roles && (roles->plan.habits & (READS_CLOCK | HIDES_CLOCK)))
            return true;
    }
    return false;
}

Reading stopwatch_read(Stopwatch *watch)
{
    UWord depth = self->cursor.top - self->frames, earlier = watch->own_depth;
    if (is_inside_reading() || (watch->started_at && depth > watch->started_at))
        return READING_IGNORED;
    bool is_of_suite = !watch->has_begun && plan.settings.timing == TIMED_BY_INNER_CLOCK;
    watch->has_begun = true;
    if (is_of_suite)
        return READING_IGNORED;
    if (depth != watch->started_at) {
        watch->started_at = depth;
        return READING_STARTS;
    }
    watch->started_at = 0;
    if (earlier && depth > earlier)
        return READING_STOPS_OTHER;
    watch->own_depth = depth;
    return depth < earlier ? READING_STOPS_FIRST : READING_STOPS;
}

void stopwatch_report(Stopwatch *watch)
{
    watch->is_unpaired |= watch->started_at && (!watch->own_depth || watch->started_at <= watch->own_depth);
}

/* Under TIMED_BY_INNER_CLOCK, the suite's last reading has no partner, so the watch must still be running. */
bool stopwatch_holds(const Stopwatch *watch)
{
    return watch->own_depth && !watch->is_unpaired && (watch->started_at || plan.settings.timing == TIMED_BY_CLOCK);
}
