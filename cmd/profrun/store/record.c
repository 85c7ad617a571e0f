#include "store/record.h"

#include <time.h>

#include "base/version.h"

Record record_new(Arena *arena, const char *profile)
{
    char stamp[32];
    struct tm calendar;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &calendar));
    return (Record){PROFRUN_VERSION, profile, copy(arena, stamp), .seconds = -1};
}

Caveats record_caveats(Arena *arena, const Record *record)
{
    Caveats all = {0};
    EACH (caveat, record->caveats)
        PUSH(arena, all, *caveat);
    EACH (result, record->regions)
        EACH (caveat, result->caveats)
            PUSH(arena, all, result_caveat(arena, result, caveat));
    return all;
}

Strings record_warnings(Arena *arena, const Record *record)
{
    return caveats_told(arena, record_caveats(arena, record));
}

Strings record_files(Arena *arena, const Record *record)
{
    Strings names = {0};
    EACH (file, record->engine_files)
        PUSH(arena, names, *file);
    EACH (link, record->links)
        PUSH(arena, names, *link);
    EACH (region, record->regions)
        EACH (file, region->files)
            PUSH(arena, names, *file);
    EACH (listed, record->cases)
        PUSH(arena, names, listed->folder);
    return names;
}

bool ending_is_clean(Ending ending)
{
    return !ending.code && !ending.signal && !ending.timed_out && !ending.stopped;
}

bool ending_failed_without_counts(Ending ending)
{
    return ending.lost_counts && (ending.code || ending.signal);
}

bool ending_is_cut_short(Ending ending)
{
    return ending.interrupted || ending_failed_without_counts(ending);
}

void ending_add(Ending *gathered, Ending member)
{
    if (!gathered->code && !gathered->signal) {
        gathered->code = member.code;
        gathered->signal = member.signal;
    }
    gathered->timed_out |= member.timed_out;
    gathered->interrupted |= member.interrupted;
    gathered->lost_counts |= member.lost_counts;
    if (!gathered->stopped && member.stopped)
        gathered->stopped = intern(member.stopped);
}

const char *base_title(Arena *arena, const char *commit)
{
    return format(arena, "the base %.7s", commit);
}

void record_add_source(Arena *arena, Record *record, SourceText source)
{
    record->sources = record->sources.key_size ? record->sources : SOURCE_TEXTS;
    SourceText *known = table_get(&record->sources, &source.path);
    if (!known) {
        *(SourceText *)table_put(arena, &record->sources, &source.path) = source;
        return;
    }
    known->marks = known->marks == source.marks ? known->marks : NULL;
    known->build = known->build == source.build ? known->build : NULL;
}

void inputs_add(Arena *arena, Table *inputs, Input input)
{
    *inputs = inputs->key_size ? *inputs : INPUTS;
    uint32_t count = inputs->count;
    Input *known = table_put(arena, inputs, &input.path);
    if (inputs->count > count || input.modified < known->modified)
        *known = input;
}
