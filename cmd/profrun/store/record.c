#include "store/record.h"

#include <sys/wait.h>
#include <time.h>

#include "base/version.h"

Record record_new(Arena *arena, const char *profile)
{
    char stamp[32];
    struct tm parts;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    return (Record){PROFRUN_VERSION, profile, copy(arena, stamp), .seconds = -1};
}

void record_adopt_setup(Record *gathering, const Record *member)
{
    if (!gathering->engine.name)
        gathering->engine = member->engine;
    if (!fingerprint_is_known(&gathering->fingerprint))
        gathering->fingerprint = member->fingerprint;
    if (gathering->own_code.paths.count == 0)
        gathering->own_code = member->own_code;
    if (gathering->aliases.count == 0)
        gathering->aliases = member->aliases;
}

void record_add_case(Arena *arena, Record *gathering, CaseRecord listed, const Record *of_case)
{
    gathering->has_cases = true;
    PUSH(arena, gathering->cases, listed);
    if (!of_case)
        return;
    record_adopt_setup(gathering, of_case);
    gathering->engine.command = (Strings){0};
    ending_add(&gathering->ending, of_case->ending);
    EACH (warning, of_case->warnings)
        PUSH(arena, gathering->warnings, format(arena, "case '%s': %s", listed.name, *warning));
    EACH (own, of_case->regions) {
        RegionRecord region = *own;
        region.name = format(arena, "%s/%s", listed.name, own->name);
        region.files = (Strings){0};
        EACH (file, own->files)
            PUSH(arena, region.files, format(arena, "%s/%s", listed.folder, *file));
        PUSH(arena, gathering->regions, region);
    }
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

Ending ending_of(const Measurement *measurement)
{
    int status = measurement->outcome.status;
    return (Ending){.code = WIFSIGNALED(status) ? 0 : WEXITSTATUS(status),
                    .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                    .timed_out = measurement->outcome.timed_out,
                    .stopped = measurement->stopped,
                    .lost_counts = measurement->lost_counts};
}

bool ending_is_clean(Ending ending)
{
    return !ending.code && !ending.signal && !ending.timed_out && !ending.stopped;
}

bool ending_is_ruined(Ending ending)
{
    return ending.lost_counts && (ending.code || ending.signal);
}

void ending_add(Ending *gathered, Ending member)
{
    if (!gathered->code && !gathered->signal) {
        gathered->code = member.code;
        gathered->signal = member.signal;
    }
    gathered->timed_out |= member.timed_out;
    gathered->lost_counts |= member.lost_counts;
    if (!gathered->stopped && member.stopped)
        gathered->stopped = intern(member.stopped);
}

OwnOptions record_own_options(const Record *record, const RegionRecord *region, NameFilter hidden)
{
    TrustedCounts trusted = region->inner_calls_are_bounds || leading_traits(&region->events).is_sparse ? COUNTS_NONE
                            : region->estimated                                                         ? COUNTS_DIRECT
                                                                                                        : COUNTS_ALL;
    return (OwnOptions){&record->own_code, hidden, trusted};
}

const char *base_title(Arena *arena, const char *commit)
{
    return format(arena, "the base %.7s", commit);
}
