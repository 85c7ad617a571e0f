#include "symbols/wide_vectors.h"

#include "symbols/code.h"
#include "symbols/demangle.h"
#include "symbols/line_table.h"

/* A quick test for bytes that look like the EVEX prefix of a 512-bit instruction. Decoding is slow, and few functions
 * pass this test. */
static bool may_have_prefix(const unsigned char *code, size_t size)
{
    enum { PREFIX = 0x62, LENGTH = 5 };
    for (const unsigned char *end = code + size;
         end - code >= LENGTH && (code = memchr(code, PREFIX, (size_t)(end - code) - LENGTH + 1)); code++)
        if (!(code[1] & 0x08) && (code[2] & 0x04) && (code[3] & 0x60) == 0x40)
            return true;
    return false;
}

static bool is_for_avx_512(const Object *object, const Symbol *function)
{
    if (strcasestr(function->name, "avx512"))
        return true;
    const unsigned char *code = object_code(object, function->address, function->size);
    if (!code || !may_have_prefix(code, function->size))
        return false;
    for (CodeCursor cursor = code_cursor_at(object, function->address, function->size); code_cursor_next(&cursor);)
        if (cursor.instruction.kind == INSTRUCTION_OF_AVX_512)
            return true;
    return false;
}

Name find_avx_512_function(const char *path, OwnTest *is_own, const void *self)
{
    SCRATCH(arena);
    Error ignored;
    Object *object = object_open(&arena, path, &ignored);
    Name found = NULL;
    for (size_t i = 0; object && object->processor && !found && i < object->functions.count; i++) {
        const Symbol *function = &object->functions.items[i];
        if (!is_for_avx_512(object, function))
            continue;
        Name name = demangled_name(intern(function->name)), file = object_position_at(object, function->address).file;
        found = (equal(file, "???") ? *name != '_' : is_own(self, file, path)) ? name : NULL;
    }
    if (object)
        object_close(object);
    return found;
}
