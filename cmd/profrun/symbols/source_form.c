#include "symbols/source_form.h"

const char *skip_brackets(const char *open)
{
    int depth = 0;
    const char *next = open;
    do {
        bool arrow = *next == '>' && next > open && next[-1] == '-';
        depth += (strchr("<({[", *next) != NULL) - (!arrow && strchr(">)}]", *next) != NULL);
        next++;
    } while (*next && depth > 0);
    return next;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word(text[length]))
        length++;
    return length;
}

/* The length of the C++ module's name, with its @, in Box@geo::grow or f@geo.shapes:part(int). 0 for a symbol's
 * version, as in f@GLIBC_2.2.5. */
static size_t module_length(const char *at)
{
    size_t length = 1;
    while (is_word(at[length]) || at[length] == '.' || (at[length] == ':' && is_word(at[length + 1])))
        length++;
    return at[length] || (at[1] >= 'a' && at[1] <= 'z') ? length : 0;
}

static const char *without_decoration(Arena *arena, const char *name)
{
    static const char *const hidden[] = {"(anonymous namespace)::", "__cxx11::", "__1::"};
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (strstr(name, hidden[i]))
            name = replaced(arena, name, hidden[i], "");
    Text text = {.arena = arena};
    while (*name) {
        if (starts_with(name, "[abi:") || starts_with(name, "[clone "))
            name = skip_brackets(name);
        else if (*name == '@' && module_length(name) > 1)
            name += module_length(name);
        else
            text_add_char(&text, *name++);
    }
    return text_string(&text);
}

/* For `string`, `wostream` or `u16string_view`: the template's name without "basic_", and its character type. */
static const char *aliased_template(const char *alias, const char **character)
{
    static const char *const characters[][2] = {
        {"", "char"}, {"w", "wchar_t"}, {"u8", "char8_t"}, {"u16", "char16_t"}, {"u32", "char32_t"}};
    static const char *const templates[] = {
        "string",  "string_view",   "ios",           "istream",      "ostream", "iostream", "streambuf", "stringbuf",
        "filebuf", "istringstream", "ostringstream", "stringstream", "fstream", "ifstream", "ofstream",  "regex"};
    for (size_t i = 0; i < COUNT_OF(characters); i++)
        for (size_t j = 0; starts_with(alias, characters[i][0]) && j < COUNT_OF(templates); j++)
            if (equal(alias + strlen(characters[i][0]), templates[j])) {
                *character = characters[i][1];
                return templates[j];
            }
    return NULL;
}

/* std::string::~string becomes std::basic_string<char>::~basic_string. */
static const char *without_aliases(Arena *arena, const char *name)
{
    Text text = {.arena = arena};
    for (const char *found; (found = strstr(name, "std::"));) {
        const char *start = found + strlen("std::"), *alias = copy_bytes(arena, start, word_length(start)), *character;
        const char *template = found == name || !is_word(found[-1]) ? aliased_template(alias, &character) : NULL;
        text_add_bytes(&text, name, (size_t)(start - name));
        name = start;
        if (!template)
            continue;
        text_printf(&text, "basic_%s<%s>", template, character);
        name += strlen(alias);
        const char *member = starts_with(name, "::") ? name + 2 + (name[2] == '~') : NULL;
        if (member && starts_with(member, alias) && !is_word(member[strlen(alias)])) {
            text_printf(&text, "%.*sbasic_%s", (int)(member - name), name, template);
            name = member + strlen(alias);
        }
    }
    text_add(&text, name);
    return text_string(&text);
}

/* Whether the name that ends at `end` is of a standard class whose last template arguments have defaults. */
static bool has_default_arguments(const char *text, const char *end)
{
    static const char *const classes[] = {"basic_", "vector", "deque", "list",       "forward_list",
                                          "map",    "set",    "multi", "unordered_", "unique_ptr"};
    const char *start = end;
    while (start > text && is_word(start[-1]))
        start--;
    for (size_t i = 0; start - text >= 5 && starts_with(start - 5, "std::") && i < COUNT_OF(classes); i++)
        if (starts_with(start, classes[i]))
            return true;
    return false;
}

/* The end of the template argument after a comma, if it is one of the standard defaults; or NULL. */
static const char *skip_default_argument(const char *comma)
{
    static const char *const defaults[] = {"std::allocator<", "std::char_traits<",    "std::less<",        "std::hash<",
                                           "std::equal_to<",  "std::default_delete<", "std::regex_traits<"};
    const char *argument = comma + 1 + strspn(comma + 1, " ");
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (starts_with(argument, defaults[i]))
            return skip_brackets(argument + strlen(defaults[i]) - 1);
    return NULL;
}

static const char *without_default_arguments(Arena *arena, const char *name)
{
    Text text = {.arena = arena};
    VECTOR(bool) has_defaults = {0}; /* for each open bracket */
    for (const char *next = name, *end; *next;) {
        bool may_be_default = *next == ',' && has_defaults.count && has_defaults.items[has_defaults.count - 1];
        if (may_be_default && (end = skip_default_argument(next))) {
            next = end;
            continue;
        }
        if (*next == '<' || *next == '(')
            PUSH(arena, has_defaults, *next == '<' && has_default_arguments(name, next));
        else if ((*next == '>' || *next == ')') && has_defaults.count)
            has_defaults.count--;
        text_add_char(&text, *next++);
    }
    return text_string(&text);
}

/* Rust's {{closure}} and {closure#1} become {closure} and {closure}<1>, so that the number is optional. */
static const char *with_plain_closures(Arena *arena, const char *name)
{
    Text text = {.arena = arena};
    name = replaced(arena, name, "{{closure}}", "{closure}");
    for (const char *found; (found = strstr(name, "{closure#"));) {
        const char *number = found + strlen("{closure#");
        int digits = (int)strcspn(number, "}");
        text_printf(&text, "%.*s{closure}<%.*s>", (int)(found - name), name, digits, number);
        name = number + digits + (number[digits] != '\0');
    }
    text_add(&text, name);
    return text_string(&text);
}

const char *source_form(Arena *arena, const char *name)
{
    name = without_decoration(arena, name);
    if (strstr(name, "std::"))
        name = without_default_arguments(arena, without_aliases(arena, name));
    return strstr(name, "{closure") ? with_plain_closures(arena, name) : name;
}
