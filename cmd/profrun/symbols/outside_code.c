#include "symbols/outside_code.h"

#include <dwarf.h>

#include "base/files.h"
#include "base/table.h"
#include "symbols/code.h"
#include "symbols/debug_info.h"
#include "symbols/line_table.h"

/* A relative path counts as inside: it comes from a compiler that was told to hide its working folder. */
static bool is_outside(const char *path, Strings folders)
{
    bool is_inside = *path != '/';
    EACH (folder, folders)
        is_inside |= path_below(path, *folder) != NULL;
    return !is_inside;
}

static void add_sources(Arena *arena, const UnitLines *lines, Strings folders, Table *sources)
{
    SCRATCH(scratch);
    for (size_t i = 0; i < lines->files.count; i++) {
        const char *path = unit_lines_full_path(&scratch, lines, i);
        if (path && is_outside(path_normal(&scratch, path), folders))
            table_add(arena, sources, &(Name){intern(path)});
    }
}

static bool was_compiled_outside(const Object *object, const Symbol *function, Strings folders)
{
    Dwarf_Attribute attribute;
    Dwarf_Die *unit = debug_info_unit(object_debug_info(object), function->address);
    const char *folder = unit ? dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute)) : NULL;
    return !unit || (folder && is_outside(folder, folders));
}

/* The hash leaves out the addresses in the code, since any edit of the program moves them. */
static uint64_t digest_of_function(const Object *object, const Symbol *function)
{
    const unsigned char *code = object_code(object, function->address, function->size);
    uint64_t digest = hash_bytes(function->name, strlen(function->name));
    if (!code || !object->processor)
        return digest + (code ? hash_bytes(code, function->size) : 0);
    for (CodeCursor cursor = code_cursor_at(object, function->address, function->size); code_cursor_next(&cursor);) {
        Instruction step = cursor.instruction;
        bool has_constant = step.kind == INSTRUCTION_HAS_CONSTANT;
        size_t steady_bytes = has_constant || step.operand ? 1 : step.length;
        digest = digest * 31 + hash_bytes(code + (step.address - function->address), steady_bytes) +
                 (has_constant ? step.operand : 0);
    }
    return digest;
}

OutsideCode find_outside_code(Arena *arena, Strings objects, Strings folders)
{
    SCRATCH(scratch);
    Table sources = TABLE(Name, Name);
    OutsideCode found = {0};
    EACH (path, objects) {
        Error ignored;
        Object *object = is_outside(*path, folders) ? NULL : object_open(&scratch, *path, &ignored);
        if (!object)
            continue;
        Dwarf_CU *unit = NULL;
        for (Dwarf_Die root; debug_info_next_unit(object_debug_info(object), &unit, &root);)
            add_sources(&scratch, unit_lines(object, &root), folders, &sources);
        EACH (function, object->functions)
            if (was_compiled_outside(object, function, folders))
                found.digest += digest_of_function(object, function);
        object_close(object);
    }
    EACH_ROW (const Name, source, sources)
        if (is_file(*source))
            PUSH(arena, found.sources, *source);
    SORT(found.sources, compare_strings);
    return found;
}
