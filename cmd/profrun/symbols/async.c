#include "symbols/async.h"

#include "symbols/code.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"

Match match_owner_of_closure(const Pattern *pattern, const char *symbol)
{
    if (!strstr(symbol, pattern->needle) || !(starts_with(symbol, "_RNC") || strstr(symbol, "$closure$")))
        return MATCH_NONE;
    SCRATCH(arena);
    const char *name = source_name(&arena, symbol), *last = strrchr(name, ':');
    if (!last || last == name ||
        !(equal(last, ":{{closure}}") || (starts_with(last, ":{closure#") && ends_with(last, "}"))))
        return MATCH_NONE;
    return pattern_match_name(pattern, copy_bytes(&arena, name, (size_t)(last - 1 - name)));
}

bool is_async_name(const char *name)
{
    return name && starts_with(name, "{async_");
}

/* Even without debug information, an async body can be recognised: it calls the panic for a future that is polled after
 * it has finished. */
bool is_async_body(const Object *object, const Symbol *closure)
{
    SCRATCH(arena);
    CodeAddresses panics = {0};
    EACH (symbol, object->functions)
        if (strstr(symbol->name, "panic_const_async_fn_resumed"))
            PUSH(&arena, panics, symbol->address);
    CodeRange body = {closure->address, closure->address + closure->size};
    if (code_branches_to(&arena, object, (CodeRanges){&body, 1, 1}, panics).count)
        return true;
    return is_async_name(debug_info_function_at(object_debug_info(object), closure->address));
}
