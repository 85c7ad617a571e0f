#include "gate/coverage.h"

#include "analysis/line_pairs.h"
#include "analysis/text_change.h"
#include "base/text_file.h"
#include "symbols/pattern.h"
#include "symbols/wide_vectors.h"

enum { NAMES_LISTED = 5, MAX_SOURCE_SIZE = 64 << 20 };

typedef struct {
    const OwnCode *own;
    TreeCopy copy;
} Owner;

static bool is_own(const void *self, const char *file, const char *object)
{
    SCRATCH(arena);
    const Owner *asked = self;
    return is_own_code(asked->own, path_in_original(&arena, asked->copy, file), object);
}

/* As in __builtin_cpu_supports("avx512f"), and in Rust's is_x86_feature_detected!("avx512f"). */
static bool asks_for_avx_512(const char *path)
{
    SCRATCH(arena);
    Text source;
    Error ignored;
    return read_text(&arena, path, MAX_SOURCE_SIZE, &source, &ignored) &&
           (strstr(text_string(&source), "supports(\"avx512") || strstr(text_string(&source), "detected!(\"avx512"));
}

static const char *find_avx_512(Arena *arena, const Record *record, TreeCopy copy)
{
    const Owner asked = {&record->own_code, copy};
    EACH (object, record->objects) {
        Name function = find_avx_512_function(*object, is_own, &asked);
        if (function)
            return brief_name(arena, function);
    }
    EACH_ROW (const SourceText, source, record->sources)
        if (source->marks && is_own_code(&record->own_code, source->path, "") && asks_for_avx_512(source->path))
            return path_base(source->path);
    return NULL;
}

void coverage_survey(Arena *arena, Record *record, const ChangedLines *changes, TreeCopy copy)
{
    bool runs_natively = record->regions.count && leading_traits(&record->regions.items[0].events).is_noisy;
    const char *place = runs_natively ? NULL : find_avx_512(arena, record, copy);
    if (place)
        strings_add_once(
            arena, &record->unmeasured,
            format(
                arena,
                "your code has a path for AVX-512, in %s; valgrind cannot run that, so a different path was measured",
                place));
    if (changes)
        record->changed = find_changed_functions(arena, record->objects, *changes);
}

typedef struct {
    const Table *old, *new;
} Texts;

/* The line hashes of the file's old version. NULL if the file is unchanged, or either version is not known. */
static Name older_marks(const Texts *texts, const SourceText *text)
{
    const SourceText *before = text->marks ? find_counterpart(texts->old, text) : NULL;
    return before && before->marks != text->marks && !(before->build && before->build == text->build) ? before->marks
                                                                                                      : NULL;
}

static LineStretches edited_lines(void *self, Arena *arena, const char *path)
{
    const Texts *texts = self;
    LineStretches edited = {0};
    const SourceText *text = find_counterpart(texts->new, &(SourceText){.path = path});
    Name before = text && equal(path_normal(arena, text->path), path) ? older_marks(texts, text) : NULL;
    TextChange change = before ? text_change(before, text->marks) : (TextChange){0};
    for (size_t line = 1; line < change.new.count; line++) {
        const LineFate *fate = &change.new.items[line];
        if (fate->edit || (!fate[-1].edit && fate->partner != fate[-1].partner + 1))
            PUSH(arena, edited, (LineStretch){(int64_t)line, (int64_t)line + (fate->edit != 0)});
    }
    return edited;
}

void coverage_survey_against(Arena *arena, StoredRun *run, const StoredRun *baseline)
{
    Results old = baseline ? baseline->record.regions : (Results){0};
    Texts texts = {old.count ? old.items[0].outline.texts : NULL, &run->record.sources};
    bool has_changed = false;
    EACH_ROW (const SourceText, text, run->record.sources)
        has_changed |= older_marks(&texts, text) != NULL;
    coverage_survey(arena, &run->record, has_changed ? &(ChangedLines){&texts, edited_lines} : NULL, (TreeCopy){0});
}

static Table functions_that_ran(Arena *arena, Results results)
{
    Table ran = TABLE(Name, Name);
    EACH (result, results) {
        const Outline *outline = &result->outline;
        const OutlineFunctions lists[] = {outline->functions, outline->source_functions};
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            EACH (function, lists[i])
                table_add(arena, &ran, &function->name);
        /* The lines that call a region are among its own lines, but did not run in it. */
        EACH (function, outline->own_functions)
            if (function->self[0])
                table_add(arena, &ran, &function->name);
    }
    return ran;
}

static Strings functions_not_run(Arena *arena, const Record *record)
{
    SCRATCH(scratch);
    Table ran = functions_that_ran(&scratch, record->changed.count ? record->regions : (Results){0});
    Strings names = {0};
    EACH (instances, record->changed) {
        bool has_run = !instances->count;
        EACH (name, *instances)
            has_run |= table_get(&ran, &(Name){outline_name(*name, "")}) != NULL;
        if (!has_run)
            strings_add_once(arena, &names, brief_name(arena, *AT(*instances, 0)));
    }
    return names;
}

Strings coverage_remarks(Arena *arena, const StoredRun *old, const StoredRun *new)
{
    Strings remarks = {0}, names = old ? functions_not_run(arena, &new->record) : (Strings){0};
    if (names.count)
        PUSH(arena, remarks,
             format(arena, "no region ran %s: %s", counted(arena, (int64_t)names.count, "changed function"),
                    join_some(arena, names, NAMES_LISTED)));
    EACH (text, new->record.unmeasured)
        PUSH(arena, remarks, *text);
    for (size_t i = 0; old && old->record.base_commit && i < old->record.unmeasured.count; i++)
        strings_add_once(arena, &remarks, old->record.unmeasured.items[i]);
    return remarks;
}
