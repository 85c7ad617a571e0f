#include "run/history/former_names.h"

enum { MAX_RENAMES_IN_A_ROW = 20, MAX_PATTERN_LENGTH = 60000, LISTS_OF_NAMES = 5 };
#define SOURCES "*.[cCdfFh]", "*.cc", "*.hh", "*.[ch]pp", "*.[ch]xx", "*.inl", "*.ipp", "*.rs", "*.[fF][0-9][0-9]"

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word(text[length]))
        length++;
    return length;
}

static const char *past_brackets(const char *at, char opening, char closing)
{
    for (int depth = 0; *at; at++)
        if ((depth += (*at == opening) - (*at == closing)) == 0)
            return at + 1;
    return at;
}

/* The function whose definition begins on this line; or NULL. A name is taken for a call, not a definition, if it
 * follows an operator or a statement's keyword, or begins an indented line. */
static Name defined_name(const char *line)
{
    SCRATCH(arena);
    Strings statements = split(&arena, "return if else while for switch case do throw new call match", ' '),
            decorations = split(&arena, "__attribute__ __declspec pub decltype real integer character type", ' ');
    bool may_be_name = *line != ' ' && *line != '\t';
    if (ends_with(trimmed(&arena, line), ";"))
        return NULL;
    for (const char *at = line; *at && !strchr("={.(#/!,", *at);) {
        size_t length = word_length(at);
        const char *word = copy_bytes(&arena, at, length), *next = at + MAX(length, 1);
        next = length && *next == '<' ? past_brackets(next, '<', '>') : next;
        next += strspn(next, " \t");
        if (strings_contain(statements, word))
            return NULL;
        if (length && *next == '(' && !strings_contain(decorations, word))
            return may_be_name ? intern(word) : NULL;
        may_be_name |= length && *next != ':';
        at = length && *next == '(' ? past_brackets(next, '(', ')') : next;
    }
    return NULL;
}

/* The unqualified name, such as "parse" in "json::parse<T>(int)". `place` gets its position. NULL for a pattern. */
static Name function_word(const char *name, const char **place)
{
    const char *end = name + strcspn(name, "("), *last = NULL;
    for (const char *at = name; at < end; at = *at == '<' ? past_brackets(at, '<', '>') : at + MAX(word_length(at), 1))
        last = is_word(*at) ? at : last;
    *place = last;
    return last && strcspn(name, "*?") >= (size_t)(end - name) ? intern_bytes(last, word_length(last)) : NULL;
}

static LocatedTexts *names_in(Region *region, size_t list)
{
    LocatedTexts *const lists[LISTS_OF_NAMES] = {&region->functions, &region->within, &region->exclude, &region->from,
                                                 &region->to};
    return lists[list];
}

typedef struct {
    const Repository *repository;
    Table places; /* row N is the ID of commit N; later rows are past the range */
    Table words;  /* whose renames are looked for */
    const char *tip;
    FunctionRenames renames;
} Search;

static bool is_unused(const Search *search, const char *commit, Name word)
{
    Error ignored;
    Arena *arena = search->repository->arena;
    return !git_text(search->repository,
                     GIT("grep", "-qE", format(arena, "\\b%s\\b *[(<]", word), commit, "--", SOURCES), &ignored);
}

static void note_rename(Search *search, const char *commit, Name from, Name to)
{
    Arena *arena = search->repository->arena;
    size_t place = table_add(arena, &search->places, &(Name){intern(commit)});
    EACH (known, search->renames)
        if (known->commit == place && known->from == from && known->to == to)
            return;
    if (from == to || (!table_get(&search->words, &from) && !table_get(&search->words, &to)))
        return;
    FunctionRename rename = {place, from, to, is_unused(search, format(arena, "%s^", commit), to),
                             is_unused(search, search->tip, from)};
    if (!rename.was_unused && !rename.stays_unused)
        return;
    PUSH(arena, search->renames, rename);
    table_add(arena, &search->words, &from);
    table_add(arena, &search->words, &to);
}

/* The definitions that a hunk removes and adds are paired only if their numbers are equal. */
static void read_patches(Search *search, const char *log)
{
    SCRATCH(arena);
    Strings lines = split(&arena, log, '\n'), sides[2] = {0};
    const char *commit = NULL;
    PUSH(&arena, lines, "");
    EACH (line, lines) {
        if (**line == '-' || **line == '+') {
            Name name = defined_name(*line + 1);
            if (name)
                PUSH(&arena, sides[**line == '+'], name);
        } else if (**line != '\\') {
            for (size_t i = 0; commit && sides[0].count == sides[1].count && i < sides[0].count; i++)
                note_rename(search, commit, sides[0].items[i], sides[1].items[i]);
            sides[0].count = sides[1].count = 0;
            commit = starts_with(*line, "commit ") ? after(*line, "commit ") : commit;
        }
    }
}

/* Looks for the words from `*next` on, or for as many as fit a command line. */
static bool search_log(Search *search, Strings ranges, uint32_t *next, Error *error)
{
    SCRATCH(arena);
    Text words = {.arena = &arena};
    for (; *next < search->words.count && words.length < MAX_PATTERN_LENGTH; (*next)++)
        text_printf(&words, "%s%s", words.length ? "|" : "", *(Name *)table_row(&search->words, *next));
    Repository repository = *search->repository;
    repository.arena = &arena;
    EACH (range, ranges) {
        const char *log =
            git_text(&repository,
                     GIT(GIT_LOG, "--unified=0", "--find-renames", "--no-ext-diff", "--no-textconv",
                         "--format=commit %H", "--pickaxe-regex", format(&arena, "-S\\b(%s)\\b", text_string(&words)),
                         "--end-of-options", *range, "--", SOURCES),
                     error);
        if (!log)
            return false;
        read_patches(search, log);
    }
    return true;
}

static int compare_renames(const void *a, const void *b)
{
    return ORDER(((const FunctionRename *)a)->commit, ((const FunctionRename *)b)->commit);
}

bool find_function_renames(const Repository *repository, const char *range, Commits commits, const Profile *profile,
                           FunctionRenames *renames, Error *error)
{
    Arena *arena = repository->arena;
    Search search = {repository, TABLE(Name, Name), TABLE(Name, Name), .tip = AT(commits, commits.count - 1)->id};
    Strings ranges = {0};
    PUSH(arena, ranges, range);
    PUSH(arena, ranges, format(arena, "%s..%s", search.tip, repository->head ? repository->head : search.tip));
    Commits lists[] = {commits, {0}};
    if (!commits_list(repository, *AT(ranges, 1), &lists[1], error))
        return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH (commit, lists[i])
            table_add(arena, &search.places, &(Name){intern(commit->id)});
    EACH (region, profile->regions)
        for (size_t list = 0; list < LISTS_OF_NAMES; list++)
            EACH (name, *names_in(region, list)) {
                const char *place;
                Name word = function_word(name->text, &place);
                if (word)
                    table_add(arena, &search.words, &word);
            }
    uint32_t next = 0;
    for (int round = 0; round < MAX_RENAMES_IN_A_ROW && next < search.words.count; round++)
        if (!search_log(&search, ranges, &next, error))
            return false;
    SORT(search.renames, compare_renames);
    *renames = search.renames;
    return true;
}

static Name word_in_commit(FunctionRenames renames, size_t commit, Name written)
{
    Name word = written;
    for (size_t i = renames.count; i-- > 0 && renames.items[i].commit > commit;)
        word = renames.items[i].was_unused && renames.items[i].to == word ? renames.items[i].from : word;
    if (word != written)
        return word;
    EACH (rename, renames)
        word = rename->commit <= commit && rename->stays_unused && rename->from == word ? rename->to : word;
    return word;
}

static LocatedTexts renamed(Arena *arena, FunctionRenames renames, size_t commit, LocatedTexts names, Text *changes)
{
    LocatedTexts result = {0};
    EACH (written, names) {
        LocatedText name = *written;
        const char *place;
        Name word = function_word(name.text, &place), other = word ? word_in_commit(renames, commit, word) : NULL;
        if (other != word) {
            name.text = format(arena, "%.*s%s%s", (int)(place - name.text), name.text, other, place + strlen(word));
            text_printf(changes, "%s=%s ", word, other);
        }
        PUSH(arena, result, name);
    }
    return result;
}

const char *use_names_of_commit(Arena *arena, FunctionRenames renames, size_t commit, Profile *profile)
{
    if (!renames.count)
        return "";
    Text changes = {.arena = arena};
    Regions written = profile->regions;
    profile->regions = (Regions){0};
    EACH (each, written) {
        Region region = *each;
        for (size_t list = 0; list < LISTS_OF_NAMES; list++)
            *names_in(&region, list) = renamed(arena, renames, commit, *names_in(each, list), &changes);
        PUSH(arena, profile->regions, region);
    }
    return text_string(&changes);
}
