#include "symbols/pattern.h"

#include "symbols/demangle.h"

/* Mangling abbreviates the words below and encodes non-ASCII ones, so they cannot be searched for in a symbol. */
static bool survives_mangling(const char *word)
{
    for (const char *byte = word; *byte; byte++)
        if (*byte & 0x80)
            return false;
    return !strstr("std allocator basic_string basic_istream basic_ostream basic_iostream lambda closure", word);
}

static const char *choose_needle(Arena *arena, const Signature *signature)
{
    const char *needle = "";
    EACH (scope, signature->scopes) {
        for (const char *start = scope->name, *end; *start && !scope->is_operator; start = *end ? end + 1 : end) {
            for (end = start; is_word(*end);)
                end++;
            const char *word = copy_bytes(arena, start, (size_t)(end - start));
            if (strlen(word) >= strlen(needle) && survives_mangling(word))
                needle = word;
        }
    }
    return needle;
}

const char *without_return_type(const char *name)
{
    const char *start = name;
    int depth = 0;
    for (const char *next = name; *next; next++) {
        bool is_operator = starts_with(next, "operator") && !is_word(next[8]) && (next == name || !is_word(next[-1]));
        bool is_in_type = starts_with(next, "(anonymous") || (next - name >= 9 && starts_with(next - 9, "decltype ("));
        if (depth == 0 && (is_operator || (*next == '(' && !is_in_type)))
            return start;
        if (depth == 0 && *next == ' ' && next[1] != '(' && next[1] != '<' && next[1] != '[')
            start = next + 1;
        bool is_arrow = *next == '>' && next > name && next[-1] == '-';
        depth += (strchr("<({[", *next) != NULL) - (!is_arrow && strchr(">)}]", *next) != NULL);
    }
    return name;
}

Pattern pattern_compile(Arena *arena, const char *text)
{
    Pattern pattern = {.text = text, .signature = signature_parse(arena, without_return_type(text))};
    Text glob = {.arena = arena};
    EACH (scope, pattern.signature.scopes) {
        text_add(&glob, glob.length ? "::" : "");
        for (const char *byte = scope->name; *byte; byte++) {
            if (scope->is_operator)
                text_add_char(&glob, GLOB_LITERAL);
            text_add_char(&glob, *byte);
        }
        text_add(&glob, scope->arguments);
        pattern.has_wildcard |= !scope->is_operator && strpbrk(scope->name, "*?");
    }
    pattern.glob = text_string(&glob);
    pattern.lower_glob = lower_case(arena, pattern.glob);
    pattern.needle = choose_needle(arena, &pattern.signature);
    Signature last = pattern.signature;
    last.scopes.items += last.scopes.count ? last.scopes.count - 1 : 0;
    last.scopes.count = MIN(last.scopes.count, 1);
    pattern.last_needle = choose_needle(arena, &last);
    pattern.lower_needle = lower_case(arena, pattern.needle);
    if (equal(pattern.lower_needle, pattern.needle))
        pattern.lower_needle = NULL;
    return pattern;
}

static Match match_path(const char *glob, const char *path)
{
    if (glob_match(glob, path))
        return MATCH_WHOLE;
    int depth = 0;
    for (; *path; path++) {
        depth += (*path == '<') - (*path == '>');
        if (depth == 0 && starts_with(path, "::") && glob_match(glob, path + 2))
            return MATCH_TAIL;
    }
    return MATCH_NONE;
}

static Match match_scopes(Arena *arena, const char *glob, const Signature *found)
{
    Match best = match_path(glob, signature_path(arena, found, 0));
    size_t count = found->scopes.count;
    for (size_t kept = count; strchr(glob, '<') && kept > 0 && kept + 1 >= count; kept--) {
        Match match = match_path(glob, signature_path(arena, found, kept));
        best = MAX(best, match);
    }
    return best;
}

/* A symbol does not say which namespaces are inline, but most are named like v9, _V2, __ndk1 or json_abi_v3_11_2. */
static bool is_like_version(const char *name)
{
    const char *end = name + strlen(name), *start = end;
    while (start > name && (is_digit(start[-1]) || start[-1] == '_'))
        start--;
    if (start == end || !is_digit(end[-1]))
        return false;
    bool follows_v = start > name && (start[-1] | 32) == 'v' && (start - 1 == name || start[-2] == '_');
    return follows_v || *start == '_' || starts_with(name, "__");
}

/* Returns whether there were any. */
static bool drop_inline_namespaces(const Pattern *pattern, Signature *found)
{
    size_t count = found->scopes.count, kept = 0;
    for (size_t i = 0; i < count; i++) {
        Scope scope = found->scopes.items[i];
        if (i + 1 == count || *scope.arguments ||
            !(is_like_version(scope.name) || strings_contain(pattern->inline_namespaces, scope.name)))
            found->scopes.items[kept++] = scope;
    }
    found->scopes.count = kept;
    return kept < count;
}

static Match match_signature(Arena *arena, const Pattern *pattern, const char *glob, const char *name)
{
    const Signature *wanted = &pattern->signature;
    Signature found = signature_parse(arena, name);
    if (wanted->parameters && (found.parameters ? !equal(wanted->parameters, found.parameters) : *wanted->parameters))
        return MATCH_NONE;
    if (wanted->parameters && wanted->is_const && !found.is_const)
        return MATCH_NONE;
    if (wanted->trait && (!found.trait || !match_path(wanted->trait, found.trait)))
        return MATCH_NONE;
    Match match = match_scopes(arena, glob, &found);
    if (match || wanted->scopes.count < 2 || !drop_inline_namespaces(pattern, &found))
        return match;
    return match_scopes(arena, glob, &found) ? MATCH_PAST_INLINE_NAMESPACE : MATCH_NONE;
}

/* Fortran ignores letter case, and gives a procedure outside a module a trailing underscore. */
static Match match_fortran(Arena *arena, const Pattern *pattern, const char *symbol, const char *name)
{
    if (strstr(symbol, "_MOD_"))
        return match_signature(arena, pattern, pattern->lower_glob, name);
    size_t length = strlen(name);
    if (length < 2 || name[length - 1] != '_' || !starts_with(symbol, name))
        return MATCH_NONE;
    return glob_match(pattern->lower_glob, copy_bytes(arena, name, length - 1)) ? MATCH_WHOLE : MATCH_NONE;
}

bool pattern_may_match(const Pattern *pattern, const char *symbol)
{
    bool has_needle =
        strstr(symbol, pattern->needle) || (pattern->lower_needle && strstr(symbol, pattern->lower_needle));
    return has_needle && strcasestr(symbol, pattern->last_needle);
}

Match pattern_match_symbol(const Pattern *pattern, const char *symbol)
{
    if (!pattern_may_match(pattern, symbol))
        return MATCH_NONE;
    if (equal(symbol, pattern->text))
        return MATCH_WHOLE;
    /* A mangled name also means its clones and versions. */
    const char *rest = starts_with(pattern->text, "_") ? after(symbol, pattern->text) : NULL;
    if (rest && (*rest == '@' || *rest == '.'))
        return MATCH_WHOLE;
    if (pattern->has_wildcard && starts_with(pattern->text, "_") && glob_match(pattern->text, symbol))
        return MATCH_WHOLE;
    SCRATCH(arena);
    const char *name = source_name(&arena, symbol);
    Match match = match_signature(&arena, pattern, pattern->glob, name);
    return match ? match : match_fortran(&arena, pattern, symbol, name);
}

Match pattern_match_name(const Pattern *pattern, const char *name)
{
    if (equal(name, pattern->text))
        return MATCH_WHOLE;
    if (!pattern_may_match(pattern, name))
        return MATCH_NONE;
    SCRATCH(arena);
    return match_signature(&arena, pattern, pattern->glob, without_return_type(stable_name(&arena, name)));
}

const char *brief_name(Arena *arena, const char *name)
{
    Signature signature = signature_parse(arena, without_return_type(stable_name(arena, name)));
    return signature.scopes.count ? signature_path(arena, &signature, 0) : name;
}
