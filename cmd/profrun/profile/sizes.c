#include "profile/sizes.h"

static const int64_t MAX_SIZE = INT64_C(1000000000000000);

static int compare_sizes(const void *a, const void *b)
{
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static bool add_size(KeyReader *reader, const Node *node, Profile *profile)
{
    int64_t size;
    if (node->text && node->text[0] == '0' && is_digit(node->text[1]))
        return FAIL_AT(reader->error, node->place, "a comma separates two sizes, so write 1000 or 1k, and not 1,000");
    if (!read_number(reader, node, 1, MAX_SIZE, &size))
        return false;
    EACH (known, profile->sizes)
        if (*known == size)
            return FAIL_AT(reader->error, node->place, "the size %s is given twice", node->text);
    PUSH(reader->arena, profile->sizes, size);
    return profile->sizes.count <= MAX_CASES ||
           FAIL_AT(reader->error, node->place, "more sizes than the limit of %d", MAX_CASES);
}

bool read_sizes(KeyReader *reader, const Node *node, void *field)
{
    Profile *profile = field;
    LocatedTexts items;
    memset(&profile->sizes, 0, sizeof profile->sizes);
    profile->sizes_place = node->place;
    if (!read_arguments(reader, node, &items))
        return false;
    EACH (item, items) {
        Strings words = split(reader->arena, replaced(reader->arena, item->text, ",", " "), ' ');
        EACH (word, words)
            if (**word && !add_size(reader, &(Node){NODE_SCALAR, item->place, .text = *word}, profile))
                return false;
    }
    SORT(profile->sizes, compare_sizes);
    return true;
}

bool sizes_set_written(Arena *arena, const char *text, Profile *profile, Error *error)
{
    return read_sizes(&(KeyReader){arena, "--sizes", error}, &(Node){NODE_SCALAR, .text = text}, profile) &&
           (profile->sizes.count || FAIL(error, "--sizes takes numbers, such as 1000,2000,4000,8000"));
}

const char *with_size(Arena *arena, const char *text, const Case *chosen)
{
    return text && chosen && chosen->size
               ? replaced(arena, text, SIZE_PLACEHOLDER, format(arena, "%lld", (long long)chosen->size))
               : text;
}

static bool uses_size(Arena *arena, Strings command, const Profile *profile, const Case *listed)
{
    Text all = {.arena = arena};
    LocatedTexts words = words_of_case(arena, listed);
    if (!listed->command.count)
        text_add(&all, join(arena, command, " "));
    for (size_t i = 0; !listed->command.count && !command.count && i < profile->command.count; i++)
        text_printf(&all, " %s", profile->command.items[i].text);
    EACH (word, words)
        text_printf(&all, " %s", word->text);
    text_printf(&all, " %s %s %s %s", join(arena, profile->env, " "), join(arena, listed->env, " "),
                listed->input.text ? listed->input.text : "", listed->cwd.text ? listed->cwd.text : "");
    return strstr(text_string(&all), SIZE_PLACEHOLDER) != NULL;
}

static Case case_at_size(Arena *arena, Case listed, int64_t size)
{
    listed.size = size;
    listed.name.text = listed.name.text ? format(arena, "%s-%lld", listed.name.text, (long long)size)
                                        : format(arena, "%lld", (long long)size);
    listed.input.text = with_size(arena, listed.input.text, &listed);
    listed.cwd.text = with_size(arena, listed.cwd.text, &listed);
    return listed;
}

bool sizes_make_cases(Arena *arena, Strings command, Profile *profile, Error *error)
{
    if (!profile->sizes.count)
        return true;
    if (!profile->cases.count)
        PUSH(arena, profile->cases, (Case){.name.place = profile->sizes_place});
    if (profile->cases.count * profile->sizes.count > MAX_CASES)
        return FAIL_AT(error, profile->sizes_place, "with these sizes there are more cases than the limit of %d",
                       MAX_CASES);
    const Profile written = *profile;
    memset(&profile->cases, 0, sizeof profile->cases);
    EACH (each, written.cases) {
        Case listed = *each;
        listed.input = listed.input.text ? listed.input : written.input;
        listed.cwd = folder_of_case(&written, each);
        bool has_command = command.count || written.command.count || listed.command.count;
        /* Otherwise every size would cost the same, and any limit on growth would hold. */
        if (has_command && !uses_size(arena, command, &written, &listed))
            return FAIL_AT(error, listed.name.place,
                           "there are sizes, and nothing gives them to the program%s\n  put " SIZE_PLACEHOLDER
                           " in the command, `env` or `stdin`",
                           listed.name.text ? format(arena, " in the case '%s'", listed.name.text) : "");
        EACH (size, written.sizes)
            PUSH(arena, profile->cases, case_at_size(arena, listed, *size));
    }
    return true;
}
