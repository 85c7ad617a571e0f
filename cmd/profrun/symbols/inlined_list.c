#include "symbols/inlined_list.h"

#include "base/intern.h"
#include "symbols/demangle.h"
#include "symbols/foreign.h"

static void add_functions(Arena *arena, InlinedFunctions found, ListedFunctions *list)
{
    SCRATCH(scratch);
    Table rows = TABLE(Name, Name);
    size_t first = list->count;
    EACH (function, found) {
        if (function->ranges.count == 0 || (function->file && is_library_source(function->file)))
            continue;
        Name name = intern(function->is_mangled ? demangle(&scratch, function->symbol) : function->symbol);
        size_t row = first + table_add(&scratch, &rows, &name);
        if (row == list->count)
            PUSH(arena, *list, (ListedFunction){name, function->object, UINT64_MAX, 0});
        ListedFunction *listed = AT(*list, row);
        EACH (copy, function->ranges) {
            listed->address = MIN(listed->address, copy->range.start);
            listed->size += copy->range.end - copy->range.start;
        }
    }
}

ListedFunctions list_inlined(Arena *arena, Objects objects, const char *pattern)
{
    ListedFunctions list = {0};
    EACH (object, objects) {
        SCRATCH(scratch);
        InlineQuery query = {pattern_compile(&scratch, pattern ? pattern : "*"), .wants_files = !pattern};
        if ((*object)->is_executable || !object_is_system(*object))
            find_inlined(&scratch, *object, &query, 1);
        add_functions(arena, query.found, &list);
    }
    return list;
}
