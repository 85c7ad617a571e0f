#include "run/against/mapped_profile.h"

#include "run/against/moved_lines.h"

typedef struct {
    const PrivateTree *tree;
    Arena *arena;
    const char *folder; /* to which words are relative */
} Mapping;

const char *path_in_word(const char *word)
{
    return *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
}

/* A relative path that leaves the user's tree is made absolute, since it would lead nowhere from the private tree. */
static const char *map_word(Mapping mapping, const char *word)
{
    const char *value = word ? path_in_word(word) : "";
    const char *path =
        starts_with(value, "../") ? path_normal(mapping.arena, path_join(mapping.arena, mapping.folder, value)) : NULL;
    if (path && !path_below(path, mapping.tree->repository->top))
        word = format(mapping.arena, "%.*s%s", (int)(value - word), word, path);
    return tree_map(mapping.tree, word);
}

static Strings map_strings(Mapping mapping, Strings strings)
{
    Strings mapped = {0};
    EACH (string, strings)
        PUSH(mapping.arena, mapped, map_word(mapping, *string));
    return mapped;
}

static LocatedText map_text(Mapping mapping, LocatedText text)
{
    return (LocatedText){map_word(mapping, text.text), text.place};
}

static LocatedTexts map_texts(Mapping mapping, LocatedTexts texts)
{
    LocatedTexts mapped = {0};
    EACH (text, texts)
        PUSH(mapping.arena, mapped, map_text(mapping, *text));
    return mapped;
}

static bool map_regions(Mapping mapping, bool is_base, Regions regions, Regions *mapped, Error *error)
{
    *mapped = (Regions){0};
    EACH (written, regions) {
        Region region = *written;
        region.object = map_text(mapping, region.object);
        region.lines = (LineRanges){0};
        EACH (range, written->lines) {
            LineRange lines = *range;
            if (is_base && !find_lines_in_base(mapping.tree->repository, &lines, error))
                return false;
            lines.file = tree_map(mapping.tree, lines.file);
            PUSH(mapping.arena, region.lines, lines);
        }
        PUSH(mapping.arena, *mapped, region);
    }
    return true;
}

bool map_profile(const PrivateTree *tree, bool is_base, Profile *profile, RunOptions *options, Error *error)
{
    Arena *arena = tree->repository->arena;
    const Profile own = *profile;
    Mapping here = {tree, arena, path_real(arena, ".")}, in_run = here;
    in_run.folder = own.cwd.text ? path_join(arena, here.folder, own.cwd.text) : here.folder;
    profile->is_lenient = is_base;
    profile->keeps_inputs = true;
    profile->copy = is_base ? (TreeCopy){0} : tree_as_copy(tree);
    profile->configure = map_texts(here, own.configure);
    profile->build = map_texts(here, own.build);
    profile->command = map_texts(in_run, own.command);
    profile->own_code = map_texts(here, own.own_code);
    profile->env = map_strings(in_run, own.env);
    profile->input = map_text(here, own.input);
    profile->cwd = map_text(here, own.cwd);
    profile->output_dir.text = path_absolute(arena, own.output_dir.text);
    if (own.valgrind_path.text && strchr(own.valgrind_path.text, '/'))
        profile->valgrind_path.text = path_absolute(arena, own.valgrind_path.text);
    memset(&profile->cases, 0, sizeof profile->cases);
    EACH (listed, own.cases) {
        Mapping in_case = {tree, arena,
                           listed->cwd.text ? path_join(arena, here.folder, listed->cwd.text) : in_run.folder};
        PUSH(arena, profile->cases,
             (Case){.name = listed->name,
                    .command = map_texts(in_case, listed->command),
                    .args = map_texts(in_case, listed->args),
                    .env = map_strings(in_case, listed->env),
                    .input = map_text(here, listed->input),
                    .cwd = map_text(here, listed->cwd),
                    .size = listed->size});
    }
    options->command = map_strings(in_run, options->command);
    options->folder = options->folder ? path_absolute(arena, options->folder) : NULL;
    options->is_compared_here = true;
    return map_regions(here, is_base, own.regions, &profile->regions, error);
}
