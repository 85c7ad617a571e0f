#include "store/packed_outlines.h"

#include "base/privacy.h"
#include "store/compressed_json.h"
#include "store/text_names.h"

/* The figures of a row are these, with one of each cost for each event:
 *
 *   FUNCTION, SOURCE_FUNCTION   calls, self cost, whether it has inlined copies
 *   OWN_LINE                    whether it led to more, its cost, and what all that it calls adds to that
 *   LED_TO                      calls
 *   ROUTINE                     calls, bytes, instructions */
typedef enum { FUNCTION, SOURCE_FUNCTION, OWN_LINE, LED_TO, ROUTINE, ROW_KINDS } RowKind;
enum { NAME, FILE_NAME, LINE_FILE, TEXT, CALLEE, NAMES, MAX_FIGURES = 1 + 2 * MAX_EVENTS };

typedef struct {
    Name names[NAMES]; /* those that do not apply are empty */
    int64_t kind, line;
} RowKey;

typedef struct {
    size_t region, count;
    const Count *figures;
} Cell;

typedef struct {
    RowKey key;
    VECTOR(Cell) cells;
} Row;

typedef struct {
    Arena arena;
    Table rows;
    TextNames texts;
    size_t region, events;
} Packer;

static void add_cell(Packer *packer, RowKey key, const Count *figures, size_t count)
{
    for (size_t i = 0; i < NAMES; i++)
        key.names[i] = intern(key.names[i] ? key.names[i] : "");
    Row *row = table_put(&packer->arena, &packer->rows, &key);
    PUSH(&packer->arena, row->cells,
         (Cell){packer->region, count, memcpy(NEW(&packer->arena, Count, count), figures, count * sizeof *figures)});
}

static void add_functions(Packer *packer, RowKind kind, OutlineFunctions functions)
{
    EACH (function, functions) {
        Count figures[MAX_FIGURES] = {function->calls};
        memcpy(figures + 1, function->self, packer->events * sizeof(Count));
        figures[1 + packer->events] = function->has_copies;
        add_cell(packer, (RowKey){{function->name, function->file}, .kind = kind}, figures, 2 + packer->events);
    }
}

static void add_own_line(Packer *packer, const OutlineFunction *function, const OutlineLine *line)
{
    RowKey key = {
        {function->name, function->file, line->file, name_of_text(&packer->texts, line)}, OWN_LINE, line->line};
    Count figures[MAX_FIGURES] = {line->led_to.is_partial};
    for (size_t i = 0; i < packer->events; i++) {
        figures[1 + 2 * i] = line->self[i];
        figures[2 + 2 * i] = line->inclusive ? line->inclusive[i] - line->self[i] : 0;
    }
    add_cell(packer, key, figures, 1 + 2 * packer->events);
    key.kind = LED_TO;
    EACH (called, line->led_to.functions) {
        key.names[CALLEE] = called->function;
        add_cell(packer, key, &called->calls, 1);
    }
}

static void add_result(Packer *packer, const Result *result)
{
    packer->events = result->events.count;
    add_functions(packer, FUNCTION, result->outline.functions);
    add_functions(packer, SOURCE_FUNCTION, result->outline.source_functions);
    EACH (function, result->outline.own_functions)
        EACH (line, function->lines)
            add_own_line(packer, function, line);
    for (size_t i = 0; i < ROUTINE_KINDS; i++) {
        RoutineWork work = result->tally.routines.of[i];
        if (work.calls || work.instructions)
            add_cell(packer, (RowKey){{routine_kinds[i].name}, .kind = ROUTINE},
                     (const Count[]){work.calls, work.bytes, work.instructions}, 3);
    }
}

/* A line's LED_TO rows must come right after it. A function's rows are kept together, since similar figures compress
 * better. */
static int compare_rows(const void *a_pointer, const void *b_pointer)
{
    const RowKey *a = a_pointer, *b = b_pointer;
    int order = 0;
    for (size_t i = 0; !order && i <= TEXT; i++)
        order = strcmp(a->names[i], b->names[i]);
    order = order ? order : ORDER(a->line, b->line);
    order = order ? order : ORDER(a->kind, b->kind);
    return order ? order : strcmp(a->names[CALLEE], b->names[CALLEE]);
}

static Count figure_of(const Cell *cell, size_t column)
{
    return column < cell->count ? cell->figures[column] : 0;
}

/* A single number if all cells have the same figure. Otherwise an array of the common divisor, followed by each figure
 * divided by it. */
static json_t *column_json(const Row *row, size_t column)
{
    Count factor = 0;
    bool are_same = true;
    EACH (cell, row->cells) {
        are_same &= figure_of(cell, column) == figure_of(row->cells.items, column);
        for (Count other = figure_of(cell, column), rest; other; factor = other, other = rest)
            rest = other == -1 ? 0 : factor % other;
    }
    if (are_same)
        return json_integer(figure_of(AT(row->cells, 0), column));
    json_t *figures = json_pack("[I]", (json_int_t)factor);
    EACH (cell, row->cells)
        json_array_append_new(figures, json_integer(factor == -1 || !factor ? -figure_of(cell, column)
                                                                            : figure_of(cell, column) / factor));
    return figures;
}

/* A row is an array of: its names, with 0 for a name that repeats the previous row's; its kind; its line, as a delta
 * from the previous row's; its region indexes, delta-encoded; and its columns. */
static json_t *row_json(const Row *row, const RowKey *last)
{
    json_t *items = json_array(), *regions = json_array();
    size_t columns = 0, region = 0;
    for (size_t i = 0; i < NAMES; i++)
        json_array_append_new(items,
                              row->key.names[i] == last->names[i] ? json_integer(0) : json_text(row->key.names[i]));
    EACH (cell, row->cells) {
        json_array_append_new(regions, json_integer((json_int_t)(cell->region - region)));
        region = cell->region;
        columns = MAX(columns, cell->count);
    }
    json_array_append_new(items, json_integer(row->key.kind));
    json_array_append_new(items, json_integer(row->key.line - last->line));
    json_array_append_new(items, regions);
    for (size_t i = 0; i < columns; i++)
        json_array_append_new(items, column_json(row, i));
    return items;
}

bool pack_outlines(Results results, json_t *stored)
{
    Packer packer = {.rows = TABLE(RowKey, Row)};
    packer.texts = (TextNames){&packer.arena, .stored = json_object()};
    json_t *keys = json_array(), *rows = json_array(), *region;
    const char *key;
    json_object_foreach (json_object_get(stored, "regions"), key, region) {
        add_result(&packer, AT(results, packer.region));
        packer.region++;
        json_array_append_new(keys, json_string(key));
        json_object_clear(json_object_get(region, "routines"));
    }
    VECTOR(Row) sorted = {(Row *)(void *)packer.rows.rows, packer.rows.count, 0};
    SORT(sorted, compare_rows);
    EACH (row, sorted)
        json_array_append_new(rows, row_json(row, row == sorted.items ? &(RowKey){.line = 0} : &row[-1].key));
    json_t *pack = json_pack("{s:o, s:o, s:o}", "regions", keys, "texts", packer.texts.stored, "rows", rows);
    arena_release(&packer.arena);
    json_remove_home(pack);
    return json_object_set_new(stored, PACKED_OUTLINES, json_compress(pack)) == 0;
}

typedef struct {
    Fields *fields;
    const Table *texts;
    VECTOR(Result *) results; /* NULL for a region that was removed by hand */
    RowKey key;
} Unpacker;

static Count number_in(Unpacker *unpacker, const json_t *value)
{
    if (!json_is_integer(value))
        fields_reject(unpacker->fields, PACKED_OUTLINES);
    return json_integer_value(value);
}

static Count figure_in(Unpacker *unpacker, const json_t *column, size_t cell)
{
    Count figure = 0;
    if (!json_is_array(column))
        return column ? number_in(unpacker, column) : 0;
    if (__builtin_mul_overflow(number_in(unpacker, json_array_get(column, 0)),
                               number_in(unpacker, json_array_get(column, cell + 1)), &figure))
        fields_reject(unpacker->fields, PACKED_OUTLINES);
    return figure;
}

/* Finds or adds the current row's function. A function's rows are consecutive, so only the last entry can match. */
static OutlineFunction *function_in(Unpacker *unpacker, const Result *result, OutlineFunctions *functions)
{
    Arena *arena = unpacker->fields->arena;
    const Name *names = unpacker->key.names;
    const OutlineFunction *last = functions->count ? AT(*functions, functions->count - 1) : NULL;
    if (!last || last->name != names[NAME] || last->file != names[FILE_NAME])
        PUSH(arena, *functions,
             (OutlineFunction){names[NAME], names[FILE_NAME], .self = NEW(arena, Count, result->events.count)});
    return AT(*functions, functions->count - 1);
}

static void take_own_line(Unpacker *unpacker, Result *result, const Count *figures)
{
    Arena *arena = unpacker->fields->arena;
    const RowKey *key = &unpacker->key;
    size_t events = result->events.count;
    OutlineFunction *function = function_in(unpacker, result, &result->outline.own_functions);
    if (key->kind == LED_TO && function->lines.count) {
        PUSH(arena, function->lines.items[function->lines.count - 1].led_to.functions,
             (LibraryCalls){key->names[CALLEE], figures[0]});
        return;
    }
    OutlineLine line = {key->names[LINE_FILE],           key->line,
                        NEW(arena, Count, events),       NEW(arena, Count, events),
                        {.is_partial = figures[0] != 0}, .text = table_get(unpacker->texts, &key->names[TEXT])};
    for (size_t i = 0; i < events; i++) {
        line.self[i] = figures[1 + 2 * i];
        line.inclusive[i] = count_sum(line.self[i], figures[2 + 2 * i]);
    }
    counts_add(function->self, line.self, events);
    PUSH(arena, function->lines, line);
}

static void take_cell(Unpacker *unpacker, Result *result, const Count *figures)
{
    RowKind kind = (RowKind)unpacker->key.kind;
    if (kind == ROUTINE) {
        result->tally.routines.of[routine_named(unpacker->key.names[NAME])] =
            (RoutineWork){MAX(figures[0], 0), MAX(figures[1], 0), MAX(figures[2], 0)};
    } else if (kind == OWN_LINE || kind == LED_TO) {
        take_own_line(unpacker, result, figures);
    } else {
        OutlineFunction *function = function_in(
            unpacker, result, kind == FUNCTION ? &result->outline.functions : &result->outline.source_functions);
        function->calls = figures[0];
        memcpy(function->self, figures + 1, result->events.count * sizeof(Count));
        function->has_copies = figures[1 + result->events.count] != 0;
    }
}

static void take_row(Unpacker *unpacker, const json_t *row)
{
    RowKey *key = &unpacker->key;
    size_t next = 0, region = 0;
    for (; next < NAMES; next++) {
        const char *name = json_string_value(json_array_get(row, next));
        key->names[next] = name || !key->names[next] ? intern(name ? name : "") : key->names[next];
    }
    key->kind = number_in(unpacker, json_array_get(row, next++));
    key->line = count_sum(key->line, number_in(unpacker, json_array_get(row, next++)));
    const json_t *regions = json_array_get(row, next++);
    for (size_t cell = 0; cell < json_array_size(regions); cell++) {
        Count figures[MAX_FIGURES] = {0};
        for (size_t i = 0; i < MAX_FIGURES && next + i < json_array_size(row); i++)
            figures[i] = figure_in(unpacker, json_array_get(row, next + i), cell);
        region += (size_t)number_in(unpacker, json_array_get(regions, cell));
        if (region >= unpacker->results.count || key->kind < 0 || key->kind >= ROW_KINDS || key->line < 0 ||
            key->line > UINT32_MAX)
            fields_reject(unpacker->fields, PACKED_OUTLINES);
        else if (unpacker->results.items[region])
            take_cell(unpacker, unpacker->results.items[region], figures);
    }
}

static void find_results(Arena *arena, Unpacker *unpacker, const json_t *stored, const json_t *keys, Results results)
{
    Table rows = TABLE(Name, Name);
    const char *key;
    json_t *region;
    json_object_foreach (json_object_get(stored, "regions"), key, region)
        table_add(arena, &rows, &(Name){intern(key)});
    for (size_t i = 0; i < json_array_size(keys); i++) {
        key = json_string_value(json_array_get(keys, i));
        uint32_t row = key ? table_find(&rows, &(Name){intern(key)}) : NO_ROW;
        PUSH(arena, unpacker->results, row == NO_ROW ? NULL : AT(results, row));
    }
}

bool unpack_outlines(Arena *arena, const json_t *stored, const char *path, Results results, Error *error)
{
    SCRATCH(scratch);
    Fields fields = {.arena = arena};
    json_t *pack = json_expand(json_object_get(stored, PACKED_OUTLINES));
    const json_t *rows = field_array(&fields, pack, "rows");
    Unpacker unpacker = {&fields, .texts = texts_from_json(&fields, field_object(&fields, pack, "texts"))};
    find_results(&scratch, &unpacker, stored, field_array(&fields, pack, "regions"), results);
    for (size_t i = 0; i < json_array_size(rows) && !fields.wrong_key; i++)
        take_row(&unpacker, json_array_get(rows, i));
    size_t unknown = results.count;
    EACH (result, unpacker.results)
        unknown -= *result != NULL;
    EACH (result, results) {
        outline_sort(result->outline.own_functions);
        result->outline.texts = unpacker.texts;
        result->outline.has_few_lines = true;
    }
    json_decref(pack);
    return (rows && !fields.wrong_key && !unknown) ||
           FAIL(error, "%s is damaged: \"" PACKED_OUTLINES "\" is invalid or lacks a region; save it again", path);
}
