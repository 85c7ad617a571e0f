#include "base/privacy.h"

#include <pwd.h>
#include <unistd.h>

#include "base/files.h"

/* A shorter argument would be found in line numbers and common words, and hides no secret. */
enum { MIN_ARGUMENT_LENGTH = 3 };

static int compare_lengths(const void *a, const void *b)
{
    return ORDER(strlen(*(const char *const *)b), strlen(*(const char *const *)a));
}

/* Every spelling of the user's home folder, the longest first. */
static Strings homes(void)
{
    static Arena arena;
    static Strings found;
    static bool has_looked;
    if (has_looked)
        return found;
    has_looked = true;
    const struct passwd *account = getpwuid(getuid());
    const char *named[] = {getenv("HOME"), account ? account->pw_dir : NULL};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (!named[i] || *named[i] != '/')
            continue;
        const char *real = path_real(&arena, named[i]);
        strings_add_once(&arena, &found, path_normal(&arena, named[i]));
        strings_add_once(&arena, &found, real ? real : found.items[0]);
    }
    KEEP_THOSE(found, home, !equal(*home, "/"));
    SORT(found, compare_lengths);
    return found;
}

static bool continues_name(char byte)
{
    return is_word(byte) || byte == '-';
}

/* The length of the home folder's path that begins at `here`, or 0. A home with one component, such as /root, does not
 * count in the middle of a path, since other folders often have that name too. */
static size_t home_length(const char *here, bool is_inside_word)
{
    Strings known = homes();
    EACH (home, known) {
        const char *rest = after(here, *home);
        if (rest && !continues_name(*rest) && (!is_inside_word || strchr(*home + 1, '/')))
            return (size_t)(rest - here);
    }
    const char *user = is_inside_word ? NULL : after(here, "/home/");
    return user && is_word(*user) ? (size_t)(user - here) + strcspn(user, "/ '\"`,:;)") : 0;
}

const char *without_home(Arena *arena, const char *text)
{
    Text result = {.arena = arena};
    const char *done = text;
    for (const char *slash = text; (slash = strchr(slash, '/'));) {
        size_t length = home_length(slash, slash > text && is_word(slash[-1]));
        if (length) {
            text_add_bytes(&result, done, (size_t)(slash - done));
            text_add_char(&result, '~');
            done = slash + length;
        }
        slash += MAX(length, 1);
    }
    if (done == text)
        return text;
    text_add(&result, done);
    return text_string(&result);
}

static void remove_home_from_keys(json_t *object)
{
    SCRATCH(arena);
    const char *key;
    json_t *member;
    bool has_home = false;
    json_object_foreach (object, key, member)
        has_home |= without_home(&arena, key) != key;
    if (!has_home)
        return;
    json_t *members = json_copy(object);
    json_object_clear(object);
    json_object_foreach (members, key, member)
        json_object_set(object, without_home(&arena, key), member);
    json_decref(members);
}

void json_remove_home(json_t *value)
{
    if (json_is_string(value) && strchr(json_string_value(value), '/')) {
        SCRATCH(arena);
        json_string_set(value, without_home(&arena, json_string_value(value)));
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        json_remove_home(json_array_get(value, i));
    if (!json_is_object(value))
        return;
    remove_home_from_keys(value);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        json_remove_home(member);
}

static const char *without_word(Arena *arena, const char *text, const char *word)
{
    Text result = {.arena = arena};
    size_t length = strlen(word);
    const char *done = text;
    for (const char *found = text; length >= MIN_ARGUMENT_LENGTH && (found = strstr(found, word)); found += length) {
        if ((found > text && is_word(found[-1])) || is_word(found[length]))
            continue;
        text_add_bytes(&result, done, (size_t)(found - done));
        text_add(&result, "…");
        done = found + length;
    }
    text_add(&result, done);
    return text_string(&result);
}

const char *without_arguments(Arena *arena, const char *text, Strings arguments)
{
    EACH (argument, arguments) {
        const char *value = strchr(*argument, '=');
        text = without_word(arena, without_word(arena, text, shell_word(arena, *argument)), *argument);
        text = value ? without_word(arena, text, value + 1) : text;
    }
    return text;
}
