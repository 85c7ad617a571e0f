#include "symbols/foreign.h"

#include "symbols/demangle.h"
#include "symbols/signature.h"

static bool is_standard_path(const char *path)
{
    /* The last few are crates that Rust's standard library depends on. */
    static const char *const roots[] = {
        "std::",       "std.",          "core::",           "core.",       "alloc::",       "__gnu_cxx::", "gimli::",
        "addr2line::", "miniz_oxide::", "rustc_demangle::", "hashbrown::", "object::read::"};
    for (size_t i = 0; path && i < COUNT_OF(roots); i++)
        if (starts_with(path, roots[i]))
            return true;
    return false;
}

bool is_in_standard_namespace(Arena *arena, const char *name)
{
    Signature signature = signature_parse(arena, name);
    /* In Rust's <u8 as core::fmt::Display>::fmt and <str>::parse, the only scope is a primitive type. */
    return is_standard_path(name) || is_standard_path(signature_path(arena, &signature, 0)) ||
           (signature.scopes.count <= 2 && (signature.trait ? is_standard_path(signature.trait) : *name == '<'));
}

/* NULL if it has no scope. */
static const char *outermost_scope(Arena *arena, const char *name)
{
    Signature signature = signature_parse(arena, name);
    return signature.scopes.count > 1 ? signature.scopes.items[0].name : NULL;
}

static bool is_rust_main(const char *symbol)
{
    return (starts_with(symbol, "_ZN") && strstr(symbol, "4main17h")) ||
           (starts_with(symbol, "_RNvC") && ends_with(symbol, "4main"));
}

const char *find_own_crate(Arena *arena, const Object *object, Strings symbols)
{
    for (size_t i = 0; object && i < object->functions.count; i++) {
        const char *symbol = object->functions.items[i].name;
        const char *name = is_rust_main(symbol) ? source_name(arena, symbol) : NULL;
        const char *crate = name ? outermost_scope(arena, name) : NULL;
        if (!crate || !equal(name + strlen(crate), "::main"))
            continue;
        EACH (other, symbols) {
            const char *scope = outermost_scope(arena, source_name(arena, *other));
            if (scope && equal(scope, crate))
                return crate;
        }
    }
    return NULL;
}

bool is_foreign(Arena *arena, const char *name, const char *own_crate)
{
    const char *scope = own_crate ? outermost_scope(arena, name) : NULL;
    return is_in_standard_namespace(arena, name) || (scope && !equal(scope, own_crate));
}

bool is_library_source(const char *path)
{
    static const char *const roots[] = {"/usr/include/",   "/usr/lib/",       "/usr/lib64/",     "/usr/local/include/",
                                        "/usr/local/lib/", "/usr/src/debug/", "/usr/src/rustc-", "/usr/share/",
                                        "/nix/store/",     "/rustc/",         "/rust/deps/",     "library/core/",
                                        "library/alloc/",  "library/std/"};
    static const char *const folders[] = {
        "/include/c++/",   "/lib/gcc/",       "/lib/clang/",       "/libstdc++-v3/",    "/sysroot/usr/",
        "/include/dlang/", "/libphobos/",     "/rustlib/",         "/registry/src/",    "/git/checkouts/",
        "/.conan/",        "/.conan2/",       "/vcpkg_installed/", "/vcpkg/installed/", "/vcpkg/buildtrees/",
        "/_deps/",         "/.dub/packages/", "/opt/spack/"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (starts_with(path, roots[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (strstr(path, folders[i]))
            return true;
    return false;
}
