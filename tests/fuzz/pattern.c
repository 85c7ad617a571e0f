/* The first line is a pattern, and the rest a demangled name. libiberty's demanglers are not under test. */
#include "symbols/pattern.h"
#include "base/unicode.h"
#include "fuzz.h"
#include "render/shorten.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCRATCH(arena);
    char *text = copy_bytes(&arena, (const char *)data, size), *end = strchrnul(text, '\n');
    const char *name = *end ? end + 1 : "";
    *end = '\0';
    if (*name == '_')
        return 0;
    Pattern pattern = pattern_compile(&arena, text);
    pattern_match_name(&pattern, name);
    pattern_match_symbol(&pattern, name);
    REQUIRE(pattern_match_name(&pattern, text) == MATCH_WHOLE);
    REQUIRE(display_width(shortened(&arena, printable(&arena, name, ""), 20)) <= 20);
    return 0;
}
