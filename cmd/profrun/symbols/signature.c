#include "symbols/signature.h"

#include "symbols/source_form.h"

enum { MAX_SELF_TYPE_DEPTH = 8 };

static const char *find_outside_brackets(const char *text, const char *wanted)
{
    while (*text && !starts_with(text, wanted))
        text = strchr("<({[", *text) ? skip_brackets(text) : text + 1;
    return *text ? text : NULL;
}

/* Keeps a space only between two words. */
static const char *squeezed(Arena *arena, const char *start, const char *end)
{
    Text text = {.arena = arena};
    for (const char *next = start; next < end; next++)
        if (*next != ' ' || (text.length && is_word(text.data[text.length - 1]) && next + 1 < end && is_word(next[1])))
            text_add_char(&text, *next);
    return text_string(&text);
}

/* Spells a type as a demangler does: with `const` after the type, and with common typedefs resolved. */
static const char *canonical_type(Arena *arena, const char *type)
{
    static const char *const spellings[][2] = {
        {"unsigned", "unsigned int"},  {"long int", "long"},
        {"size_t", "unsigned long"},   {"std::size_t", "unsigned long"},
        {"uint64_t", "unsigned long"}, {"int64_t", "long"},
        {"uint32_t", "unsigned int"},  {"int32_t", "int"},
        {"uint8_t", "unsigned char"},  {"string", "immutable(char)[]"},
    };
    const char *rest = after(type, "const ");
    bool is_const = rest != NULL;
    type = rest ? rest : type;
    size_t length = strlen(type);
    while (length > 0 && strchr("*&", type[length - 1]))
        length--;
    char *base = copy_bytes(arena, type, length);
    if (length > 5 && ends_with(base, "const") && !is_word(base[length - 6])) {
        is_const = true;
        base[length - 5 - (base[length - 6] == ' ')] = '\0';
    }
    const char *name = base;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (equal(base, spellings[i][0]))
            name = spellings[i][1];
    return format(arena, "%s%s%s", name, is_const && type[length] ? " const" : "", type + length);
}

/* The types between the brackets at `open` and before `end`. */
static const char *canonical_list(Arena *arena, const char *open, const char *end)
{
    const char *list = squeezed(arena, open + 1, end > open + 1 && strchr(")>", end[-1]) ? end - 1 : end);
    Strings types = {0};
    for (const char *comma; (comma = find_outside_brackets(list, ",")); list = comma + 1)
        PUSH(arena, types, canonical_type(arena, copy_bytes(arena, list, (size_t)(comma - list))));
    PUSH(arena, types, canonical_type(arena, list));
    return equal(list, "void") && types.count == 1 && *open == '(' ? "" : join(arena, types, ",");
}

static const char *skip_operator(const char *next)
{
    next += strlen("operator");
    next += strspn(next, " ");
    if (starts_with(next, "()"))
        return next + 2;
    size_t symbols = strspn(next, "+-*/%^&|~!=<>,[]");
    return next + (symbols ? symbols : strcspn(next, "("));
}

static const char *skip_name(const char *next)
{
    while (*next && !strchr("<(!.", *next) && !starts_with(next, "::"))
        next = *next == '{' ? skip_brackets(next) : next + 1;
    return next;
}

static const char *read_scope(Arena *arena, const char *start, Signature *signature)
{
    Scope scope = {.arguments = "", .is_operator = starts_with(start, "operator") && !is_word(start[8])};
    const char *next = scope.is_operator ? skip_operator(start) : skip_name(start);
    scope.name = squeezed(arena, start, next);
    next += strspn(next, " ");
    bool is_d_template = *next == '!';
    const char *open = next + is_d_template;
    if (*open == '<' || (is_d_template && *open == '(')) {
        next = skip_brackets(open);
        scope.arguments = format(arena, "<%s>", canonical_list(arena, open, next));
    } else if (is_d_template) {
        next = skip_name(open);
        scope.arguments = format(arena, "<%s>", canonical_list(arena, open - 1, next));
    }
    /* D names a function template twice: twice!(int).twice */
    size_t length = strlen(scope.name);
    if (is_d_template && *next == '.' && starts_with(next + 1, scope.name) && !is_word(next[1 + length]))
        next += 1 + length;
    if (*scope.name)
        PUSH(arena, signature->scopes, scope);
    else if (signature->scopes.count && *scope.arguments) /* Rust's f::<T> */
        signature->scopes.items[signature->scopes.count - 1].arguments = scope.arguments;
    return next;
}

static void parse(Arena *arena, const char *next, Signature *signature, int depth);

/* Rust's <Type>, <Type as Trait> and <impl Trait for Type> all stand for the scopes of Type. */
static const char *read_self_type(Arena *arena, const char *open, Signature *signature, int depth)
{
    const char *end = skip_brackets(open);
    const char *type = copy_bytes(arena, open + 1, end > open + 1 ? (size_t)(end - open - 2) : 0);
    const char *as = find_outside_brackets(type, " as "), *impl = after(type, "impl ");
    const char *target = impl ? find_outside_brackets(impl, " for ") : NULL, *trait = NULL;
    if (target) {
        trait = copy_bytes(arena, impl, (size_t)(target - impl));
        type = target + strlen(" for ");
    } else if (as) {
        trait = as + strlen(" as ");
        type = copy_bytes(arena, type, (size_t)(as - type));
    } else if (impl) {
        type = impl;
    }
    type += *type == '&';
    *signature = (Signature){0};
    parse(arena, starts_with(type, "mut ") ? type + strlen("mut ") : type, signature, depth + 1);
    signature->trait = trait ? copy_bytes(arena, trait, strcspn(trait, "<")) : NULL;
    return end;
}

static void parse(Arena *arena, const char *next, Signature *signature, int depth)
{
    while (*next) {
        const char *start = next;
        bool is_self_type = *next == '<' && (signature->scopes.count == 0 || starts_with(next, "<impl "));
        next = is_self_type && depth < MAX_SELF_TYPE_DEPTH ? read_self_type(arena, next, signature, depth)
                                                           : read_scope(arena, next, signature);
        signature->parameters = NULL;
        if (*next == '(') {
            const char *open = next, *qualifiers = skip_brackets(open);
            signature->parameters = canonical_list(arena, open, qualifiers);
            next = qualifiers + strcspn(qualifiers, ":.");
            signature->is_const = memmem(qualifiers, (size_t)(next - qualifiers), "const", strlen("const")) != NULL;
        }
        next += strspn(next, ":. ");
        next += next == start;
    }
}

Signature signature_parse(Arena *arena, const char *name)
{
    Signature signature = {0};
    parse(arena, source_form(arena, name), &signature, 0);
    return signature;
}

const char *signature_path(Arena *arena, const Signature *signature, size_t with_arguments)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < signature->scopes.count; i++) {
        text_add(&text, i ? "::" : "");
        text_add(&text, signature->scopes.items[i].name);
        text_add(&text, i < with_arguments ? signature->scopes.items[i].arguments : "");
    }
    return text_string(&text);
}
