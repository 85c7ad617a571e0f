#include "run/against/survey.h"

#include "gate/coverage.h"
#include "run/against/file_kinds.h"
#include "run/against/moved_lines.h"

typedef struct {
    Name file; /* relative to the top */
    bool is_untracked, is_in_program;
} ChangedFile;

typedef struct {
    const Side *head;
    Table files;
} Survey;

/* `path` is relative if the compiler was told to hide the build's folder, as with -ffile-prefix-map. */
static LineStretches changed_lines(void *self, Arena *arena, const char *path)
{
    Survey *survey = self;
    const char *inside = *path == '/' ? path_below(path, survey->head->tree.top) : path;
    ChangedFile *changed = inside ? table_get(&survey->files, &(Name){intern(inside)}) : NULL;
    LineStretches lines = {0};
    if (!changed)
        return lines;
    changed->is_in_program = true;
    if (!changed->is_untracked)
        return changed_lines_of(survey->head->repository, changed->file);
    PUSH(arena, lines, (LineStretch){1, INT64_MAX});
    return lines;
}

static void note_absent_files(const Survey *survey, Record *record)
{
    Arena *arena = survey->head->repository->arena;
    Strings absent = {0};
    bool knows_paths = false;
    EACH_ROW (const SourceText, source, record->sources)
        knows_paths |= path_below(source->path, survey->head->repository->top) != NULL;
    EACH_ROW (const ChangedFile, changed, survey->files)
        if (knows_paths && !changed->is_in_program && !changed->is_untracked && is_compiled_source(changed->file) &&
            is_file(path_join(arena, survey->head->tree.top, changed->file)))
            PUSH(arena, absent, changed->file);
    if (absent.count)
        PUSH(arena, record->unmeasured,
             format(arena, "the program's debug information has no code from %s: %s",
                    counted(arena, (int64_t)absent.count, "changed file"), join_some(arena, absent, 5)));
}

bool survey_changes(Side *head, Error *error)
{
    Arena *arena = head->repository->arena;
    Survey survey = {head, TABLE(Name, ChangedFile)};
    Strings untracked;
    if (!repository_list(head->repository, FILES_UNTRACKED, &untracked, error))
        return false;
    EACH (file, head->repository->changed)
        table_add(arena, &survey.files, &(Name){intern(*file)});
    EACH (file, untracked)
        ((ChangedFile *)table_put(arena, &survey.files, &(Name){intern(*file)}))->is_untracked = true;
    coverage_survey(arena, &head->run.record, survey.files.count ? &(ChangedLines){&survey, changed_lines} : NULL,
                    tree_as_copy(&head->tree));
    note_absent_files(&survey, &head->run.record);
    return true;
}
