/* What the verbs that read runs have in common. */
#pragma once

#include "base/files.h"
#include "render/export.h"
#include "verbs/setup.h"

/* `path` may be NULL, for the latest run: of the profile that -p names, or else of any. Applies -r. */
bool open_run(Arena *arena, const Arguments *arguments, const char *path, Run *run, Error *error);
const char *latest_run(Arena *arena, const Arguments *arguments, Error *error);
/* Applies --hide and --event. The view must not move afterwards. Release its costs even if this fails. */
bool open_view(Arena *arena, const Arguments *arguments, const Run *run, const RunRegion *region, unsigned keep,
               Grouping grouping, View *view, Error *error);
bool read_source_maps(const Arguments *arguments, Strings *maps, Error *error);
/* Repeats the run's warnings, unless -q is given. `with_caveats` adds those of its regions, for an output that has no
 * place for them. */
void warn_of_run(const Arguments *arguments, const Run *run, bool with_caveats);

/* From export.c: loads every region of `export->run`, and writes them in --format to -o or standard output. */
bool export_run(const Arguments *arguments, Export *export, const RegionChange *changes, size_t change_count,
                Error *error);

/* Standard output, or the file that -o names, which appears whole or not at all. */
typedef struct {
    NewFile file;
    FILE *stream;
} Destination;
bool destination_open(Arena *arena, const Arguments *arguments, Destination *destination, Error *error);
bool destination_close(Destination *destination, Error *error);
