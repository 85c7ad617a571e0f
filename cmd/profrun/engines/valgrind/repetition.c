#include "engines/valgrind/repetition.h"

#include "base/files.h"
#include "symbols/code.h"
#include "symbols/demangle.h"
#include "symbols/line_table.h"

static const double NOTABLE_SHARE = 0.25;
enum { MIN_NOTABLE_COST = 1000 };

typedef struct {
    Name function, object, file;
    uint64_t line;
} SourceLine;

typedef struct {
    SourceLine place;
    Count cost;
} LineCost;

static bool holds_repeated_instruction(const Object *object, const SourceLine *place)
{
    SCRATCH(arena);
    bool is_found = false;
    EACH (symbol, object->functions) {
        /* Every symbol that ran has been interned, so the others can be skipped without demangling them. */
        Name known = intern_find(symbol->name, strlen(symbol->name));
        if (!known || demangled_name(known) != place->function)
            continue;
        CodeAddresses addresses = code_repeated_instructions(&arena, object, symbol);
        EACH (address, addresses) {
            SourcePosition position = object_position_at(object, *address);
            is_found |= equal(path_base(position.file), path_base(place->file)) && position.line == place->line;
        }
    }
    return is_found;
}

void warn_of_repetition(Arena *arena, LoadedObjects *loaded, const Result *region, Caveats *caveats)
{
    SCRATCH(scratch);
    const Costs *costs = &region->tally.costs;
    if (costs->is_sparse)
        return;
    Table lines = TABLE(SourceLine, LineCost);
    EACH_ROW (const Line, line, costs->lines) {
        const FunctionKey *function = &costs_function(costs, line->site.function)->key;
        SourceLine place = {function->name, function->object, line->site.file, line->site.line};
        if (place.line)
            ((LineCost *)table_put(&scratch, &lines, &place))->cost += line->self[0];
    }
    EACH_ROW (const LineCost, line, lines) {
        if (line->cost < MIN_NOTABLE_COST || (double)line->cost < NOTABLE_SHARE * (double)costs->totals[0])
            continue;
        const Object *object = loaded_object(loaded, line->place.object);
        if (object && holds_repeated_instruction(object, &line->place))
            WARN_OF_CAUSE(arena, *caveats, NOTE_INEXACT, region->name, line->place.function,
                          ": %.0f%% of it is a `rep` instruction in %s (%s:%d), which counts once for each byte or "
                          "word, though it is far cheaper; judge a change to that by real time",
                          percent_of((double)line->cost, (double)costs->totals[0]), line->place.function,
                          path_base(line->place.file), (int)line->place.line);
    }
}
