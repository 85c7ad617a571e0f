#include "symbols/demangle.h"

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h> /* Fedora */
#endif

#include "base/table.h"

/* The demangler uses stack in proportion to a symbol's length, so by default it refuses symbols of more than 1,024
 * bytes. profrun lifts that limit for symbols up to this length. */
enum { MAX_DEMANGLED_LENGTH = 32768 };

#define COROUTINE_FRAME ".Frame"

/* Where a compiler's suffix, such as .part.0 or .llvm.123, begins; or the end. */
static size_t suffix_start(const char *symbol)
{
    /* Rust's legacy symbols have dots of their own, up to the hash that ends them. */
    for (const char *hash = symbol; starts_with(symbol, "_ZN") && (hash = strstr(hash, "17h")); hash++)
        if (strspn(hash + 3, "0123456789abcdef") == 16 && hash[19] == 'E')
            return (size_t)(hash + 20 - symbol);
    const char *dot = *symbol ? strchrnul(symbol + 1, '.') : symbol;
    while (starts_with(symbol, "_Z") && starts_with(dot, COROUTINE_FRAME))
        dot = strchrnul(dot + 1, '.');
    return (size_t)(dot - symbol);
}

/* The symbol of the function that a clone or a coroutine's body belongs to. g++ 12 gives a coroutine's body its own
 * signature, whose one parameter is a frame type named after the coroutine's symbol: _Z1fPZ1fiE11_Z1fi.Frame.actor
 * belongs to _Z1fi. */
static const char *without_suffix(Arena *arena, const char *symbol)
{
    size_t length = suffix_start(symbol);
    const char *bare = copy_bytes(arena, symbol, length);
    for (size_t start = length; ends_with(bare, COROUTINE_FRAME) && start-- > 0;) {
        char *name;
        if (is_digit(bare[start]) && strtoull(bare + start, &name, 10) == (size_t)(bare + length - name) &&
            !is_digit(*name) && strlen(name) > strlen(COROUTINE_FRAME))
            return copy_bytes(arena, name, strlen(name) - strlen(COROUTINE_FRAME));
    }
    return bare;
}

static bool is_mangled(const char *symbol)
{
    return symbol[0] == '_' && symbol[1] && strchr("ZRD", symbol[1]);
}

static const char *decode(Arena *arena, const char *symbol, int options)
{
    const char *module_end = starts_with(symbol, "__") ? strstr(symbol + 2, "_MOD_") : NULL;
    if (module_end)
        return format(arena, "%.*s::%s", (int)(module_end - symbol - 2), symbol + 2, module_end + strlen("_MOD_"));
    if (!is_mangled(symbol))
        return symbol;
    options |= DMGL_PARAMS | DMGL_ANSI | (strlen(symbol) <= MAX_DEMANGLED_LENGTH ? DMGL_NO_RECURSE_LIMIT : 0);
    /* Back references in a Rust symbol can form a cycle, so the recursion limit is kept for Rust. */
    char *decoded =
        symbol[1] == 'D' ? dlang_demangle(symbol, options) : rust_demangle(symbol, options & ~DMGL_NO_RECURSE_LIMIT);
    if (!decoded && symbol[1] == 'Z')
        decoded = cplus_demangle_v3(symbol, options);
    const char *name = decoded ? copy(arena, decoded) : symbol;
    free(decoded);
    return name;
}

const char *demangle(Arena *arena, const char *symbol)
{
    symbol = copy_bytes(arena, symbol, strcspn(symbol, "@"));
    size_t suffix = suffix_start(symbol);
    const char *bare = without_suffix(arena, symbol), *name = decode(arena, bare, 0);
    if (name == bare)
        return symbol;
    return symbol[suffix] ? format(arena, "%s [clone %s]", name, symbol + suffix) : name;
}

Name demangled_name(Name symbol)
{
    typedef struct {
        Name symbol, name;
    } Known;
    static Arena known_arena;
    static Table known = {.key_size = sizeof(Name), .row_size = sizeof(Known)};
    Known *row = table_put(&known_arena, &known, &symbol);
    if (!row->name) {
        SCRATCH(arena);
        row->name = intern(replaced(&arena, demangle(&arena, symbol), "'", "’"));
    }
    return row->name;
}

/* For a symbol that does not demangle: _Z5visit... is `visit`, whatever follows. A scoped symbol is left alone, since
 * its first name may be that of a class template. */
static const char *unscoped_name(Arena *arena, const char *symbol)
{
    const char *digits = after(symbol, "_Z");
    char *name;
    size_t length = digits ? strtoull(digits + (*digits == 'L'), &name, 10) : 0;
    return length > 0 && length < strlen(name) ? copy_bytes(arena, name, length) : symbol;
}

const char *source_name(Arena *arena, const char *symbol)
{
    symbol = without_suffix(arena, copy_bytes(arena, symbol, strcspn(symbol, "@")));
    const char *name = decode(arena, symbol, DMGL_RET_DROP), *thunk = strstr(name, " thunk to ");
    if (name == symbol)
        return unscoped_name(arena, symbol);
    return thunk ? thunk + strlen(" thunk to ") : name;
}

bool is_undecodable(const char *symbol)
{
    SCRATCH(arena);
    return is_mangled(symbol) && starts_with(symbol, source_name(&arena, symbol));
}

bool is_auxiliary_code(const char *symbol)
{
    const char *suffix = symbol + suffix_start(symbol);
    return strstr(suffix, ".cold") || strstr(suffix, "._omp_fn") || strstr(suffix, ".resolver") ||
           strstr(suffix, ".omp_outlined");
}

bool is_cold_half(const char *symbol)
{
    return strstr(symbol + suffix_start(symbol), ".cold") != NULL;
}

/* Where the version begins in f@@VERSION; or the end. In Box@module::f(int), the @ comes before the parameters and
 * marks a C++ module, not a version. */
static size_t version_start(const char *name)
{
    const char *bracket = strrchr(name, ')');
    return (size_t)(strchrnul(bracket ? bracket : name, '@') - name);
}

const char *stable_name(Arena *arena, const char *name)
{
    static const char *const suffixes[] = {" [clone ",   ".part.", ".isra.",      ".constprop.", ".cold",
                                           ".lto_priv.", ".llvm.", ".localalias", ".__uniq.",    ".specialized."};
    name = is_mangled(name) ? demangle(arena, name) : name;
    size_t length = version_start(name);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *found = strstr(name, suffixes[i]);
        if (found && found != name && !(equal(suffixes[i], ".cold") && found[5] && found[5] != '.'))
            length = MIN(length, (size_t)(found - name));
    }
    if (length > 19 && starts_with(name + length - 19, "::h") && strspn(name + length - 16, "0123456789abcdef") >= 16)
        length -= 19;
    return name[length] ? copy_bytes(arena, name, length) : name;
}
