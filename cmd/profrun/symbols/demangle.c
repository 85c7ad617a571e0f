#include "symbols/demangle.h"

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h> /* Fedora */
#endif

#include "base/table.h"

/* Where a compiler's suffix, such as .part.0 or .llvm.123, begins; or the end. */
static size_t suffix_start(const char *symbol)
{
    /* Rust's legacy symbols have dots of their own, up to the hash that ends them. */
    for (const char *hash = symbol; starts_with(symbol, "_ZN") && (hash = strstr(hash, "17h")); hash++)
        if (strspn(hash + 3, "0123456789abcdef") == 16 && hash[19] == 'E')
            return (size_t)(hash + 20 - symbol);
    return *symbol ? 1 + strcspn(symbol + 1, ".") : 0;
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
    options |= DMGL_PARAMS | DMGL_ANSI;
    char *decoded = symbol[1] == 'D' ? dlang_demangle(symbol, options) : rust_demangle(symbol, options);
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
    const char *bare = copy_bytes(arena, symbol, suffix), *name = decode(arena, bare, 0);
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

const char *source_name(Arena *arena, const char *symbol)
{
    symbol = copy_bytes(arena, symbol, strcspn(symbol, "@"));
    const char *name = decode(arena, copy_bytes(arena, symbol, suffix_start(symbol)), DMGL_RET_DROP);
    const char *thunk = strstr(name, " thunk to ");
    return thunk ? thunk + strlen(" thunk to ") : name;
}

bool is_fragment(const char *symbol)
{
    const char *suffix = symbol + suffix_start(symbol);
    return strstr(suffix, ".cold") || strstr(suffix, "._omp_fn") || strstr(suffix, ".resolver") ||
           strstr(suffix, ".omp_outlined");
}

const char *stable_name(Arena *arena, const char *name)
{
    static const char *const suffixes[] = {" [clone ",   ".part.", ".isra.",      ".constprop.", ".cold",
                                           ".lto_priv.", ".llvm.", ".localalias", ".__uniq.",    ".specialized."};
    name = is_mangled(name) ? demangle(arena, name) : name;
    size_t length = strcspn(name, "@");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *found = strstr(name, suffixes[i]);
        if (found && found != name && !(equal(suffixes[i], ".cold") && found[5] && found[5] != '.'))
            length = MIN(length, (size_t)(found - name));
    }
    if (length > 19 && starts_with(name + length - 19, "::h") && strspn(name + length - 16, "0123456789abcdef") >= 16)
        length -= 19;
    return name[length] ? copy_bytes(arena, name, length) : name;
}
