#include "run/against/cmake_cache.h"

#include "base/text_file.h"
#include "run/against/work_files.h"
#include "run/runners/words.h"

#define CACHE_FILE "CMakeCache.txt"

/* Each entry is a line NAME:TYPE=VALUE, which follows the entry's comment. */
static void read_entries(Arena *arena, CmakeCache *cache)
{
    Strings lines = split_lines(arena, read_output(arena, path_join(arena, cache->folder, CACHE_FILE)));
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *sign = strchr(line, '='),
                   *colon = sign ? memrchr(line, ':', (size_t)(sign - line)) : NULL;
        if (!colon || *line == '#' || starts_with(line, "//"))
            continue;
        size_t quotes = *line == '"', length = strlen(sign + 1),
               ticks = length > 1 && sign[1] == '\'' && sign[length] == '\'';
        PUSH(arena, cache->entries,
             (CacheEntry){copy_bytes(arena, line + quotes, (size_t)(colon - line) - 2 * quotes),
                          copy_bytes(arena, colon + 1, (size_t)(sign - colon - 1)),
                          copy_bytes(arena, sign + 1 + ticks, length - 2 * ticks),
                          i && starts_with(lines.items[i - 1], "//No help, variable specified")});
    }
}

bool cmake_cache_find(Arena *arena, const char *folder, CmakeCache *cache)
{
    while (is_file(path_join(arena, folder, "CTestTestfile.cmake")) && !is_file(path_join(arena, folder, CACHE_FILE)) &&
           !equal(folder, "/"))
        folder = path_folder(arena, folder);
    *cache = (CmakeCache){.folder = folder};
    read_entries(arena, cache);
    return cache->entries.count > 0;
}

const char *cmake_cache_value(const CmakeCache *cache, const char *name)
{
    EACH (entry, cache->entries)
        if (equal(entry->name, name))
            return entry->value;
    return NULL;
}

/* These entries are always passed on. The environment may have set them when the folder was first configured, and CMake
 * needs them before it reads the project. */
static bool is_of_toolchain(const CacheEntry *entry)
{
    return entry->is_undeclared ||
           (starts_with(entry->name, "CMAKE_") && !starts_with(entry->name, "CMAKE_BUILD_TYPE"));
}

typedef struct {
    Arena *arena;
    const CmakeCache *cache;
    const char *folder;
    const PrivateTree *tree; /* where the defaults were found */
    CmakeCache defaults;     /* empty until they are found, or if the project does not configure with defaults */
    bool knows_defaults;
} Configuring;

static bool is_chosen(const Configuring *configuring, const CacheEntry *entry, const char *value)
{
    if (equal(entry->type, "INTERNAL") || equal(entry->type, "STATIC") || ends_with(value, "NOTFOUND"))
        return false;
    return is_of_toolchain(entry) ||
           (configuring->knows_defaults &&
            !equal_or_null(cmake_cache_value(&configuring->defaults, entry->name), tree_map(configuring->tree, value)));
}

static Strings spell_command(const Configuring *configuring)
{
    Arena *arena = configuring->arena;
    const CmakeCache *cache = configuring->cache;
    const char *cmake = cmake_cache_value(cache, "CMAKE_COMMAND"),
               *generator = cmake_cache_value(cache, "CMAKE_GENERATOR");
    Strings command = with_words(arena,
                                 WORDS(cmake ? cmake : "cmake", "-S", cmake_cache_value(cache, "CMAKE_HOME_DIRECTORY"),
                                       "-B", configuring->folder),
                                 1, generator ? WORDS("-G", generator) : (Strings){0});
    Strings with_flags = WORDS("CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_Fortran_FLAGS");
    EACH (entry, cache->entries) {
        const char *value = replaced(arena, entry->value, cache->folder, configuring->folder);
        if (is_chosen(configuring, entry, value))
            PUSH(arena, command,
                 format(arena, "-D%s:%s=%s%s", entry->name, entry->type, value,
                        strings_contain(with_flags, entry->name) ? " -g" : ""));
    }
    return command;
}

static bool find_defaults(Configuring *configuring, Error *error)
{
    Arena *arena = configuring->arena;
    Strings command = spell_command(configuring);
    Captured captured;
    EACH (word, command)
        *word = word == command.items ? *word : tree_map(configuring->tree, *word);
    if (!run_tool(arena, command, configuring->tree->top, (Strings){0}, &captured, error))
        return false;
    if (captured.status == 0)
        cmake_cache_find(arena, tree_map(configuring->tree, configuring->folder), &configuring->defaults);
    configuring->knows_defaults = true;
    return true;
}

bool cmake_configuring(const Repository *repository, const CmakeCache *cache, const char *folder, Strings *command,
                       Error *error)
{
    PrivateTree tree;
    Configuring configuring = {repository->arena, cache, folder, .tree = &tree};
    bool ok = tree_create(repository, &tree, error) && copy_work_tree(&tree, error) && tree_mend_links(&tree, error) &&
              find_defaults(&configuring, error);
    *command = ok ? spell_command(&configuring) : (Strings){0};
    tree_remove(&tree);
    return ok;
}
