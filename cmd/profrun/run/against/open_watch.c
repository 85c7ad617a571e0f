#include "run/against/open_watch.h"

#include <limits.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/table.h"

static OpenWatch watch_for(Arena *arena, Strings paths, uint32_t events)
{
    OpenWatch watch = {.fd = paths.count ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1};
    EACH (path, paths)
        PUSH(arena, watch.watches, watch.fd < 0 ? -1 : inotify_add_watch(watch.fd, *path, events));
    return watch;
}

OpenWatch watch_files(Arena *arena, Strings paths)
{
    return watch_for(arena, paths, IN_OPEN | IN_ONESHOT);
}

OpenWatch watch_folders(Arena *arena, Strings paths)
{
    return watch_for(arena, paths, IN_OPEN | IN_ONLYDIR);
}

/* An event with a name is about something inside a folder. */
static bool read_events(Arena *arena, int fd, Table *opened)
{
    _Alignas(struct inotify_event) char buffer[16 * (sizeof(struct inotify_event) + NAME_MAX + 1)];
    bool has_all = true;
    for (ssize_t length; (length = read(fd, buffer, sizeof buffer)) > 0;)
        for (const char *at = buffer; at < buffer + length;) {
            const struct inotify_event *event = (const void *)at;
            has_all &= !(event->mask & IN_Q_OVERFLOW);
            if ((event->mask & IN_OPEN) && !event->len)
                table_add(arena, opened, &(int64_t){event->wd});
            at += sizeof *event + event->len;
        }
    return has_all;
}

Sighting *watch_end(Arena *arena, OpenWatch *watch)
{
    SCRATCH(scratch);
    Table opened = TABLE(int64_t, int64_t);
    bool has_all = watch->fd >= 0 && read_events(&scratch, watch->fd, &opened);
    if (watch->fd >= 0)
        close(watch->fd);
    Sighting *sightings = NEW(arena, Sighting, watch->watches.count);
    for (size_t i = 0; i < watch->watches.count; i++) {
        int64_t number = watch->watches.items[i];
        sightings[i] = table_get(&opened, &number) ? SEEN_OPENED
                       : has_all && number >= 0    ? SEEN_UNOPENED
                                                   : SEEN_UNKNOWN;
    }
    return sightings;
}
