#include "format/writer.h"

#include <inttypes.h>

#include "base/version.h"
#include "format/frames.h"
#include "format/header.h"

typedef enum { ROW_LINE, ROW_CALL, ROW_JUMP } RowKind;

/* Line, Call and Jump all begin with a Site. */
typedef struct {
    const Site *site;
    RowKind kind;
    uint32_t frame; /* numbered as they first appear, so that the order is the same every time */
} Row;

typedef struct {
    Name name, file, object;
} FunctionId;

typedef struct {
    FunctionId function;
    const SourceFrame *frame;
} Declaration;

typedef struct {
    const Costs *costs;
    FILE *out;
    Arena arena;
    Table files, objects;
    bool *named; /* for each function */
    Table declarations;
    Name file, object;
    FrameWriter frames;
} Writer;

static void write_text(FILE *out, const char *text)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\r\n");
        fwrite(text, 1, length, out);
        if (text[length])
            fputs(text[length] == '\n' ? "\\n" : "\\r", out);
    }
}

static void write_field(FILE *out, const char *key, const char *text)
{
    fputs(key, out);
    write_text(out, text);
    fputc('\n', out);
}

static void write_path(Writer *writer, const char *key, Table *table, Name path)
{
    uint32_t known = table->count, id = table_add(&writer->arena, table, &path);
    fprintf(writer->out, "%s=(%" PRIu32 ")", key, id + 1);
    if (id == known && table == &writer->files)
        path = path_in_original(&writer->arena, writer->frames.copy, path);
    write_field(writer->out, id == known ? " " : "", id == known ? path : "");
}

static void write_function_name(Writer *writer, const char *key, uint32_t function)
{
    const FunctionKey *name = &costs_function(writer->costs, function)->key;
    fprintf(writer->out, "%s=(%" PRIu32 ")", key, function + 1);
    if (!writer->named[function]) {
        fputc(' ', writer->out);
        write_text(writer->out, name->name);
        fputs(name->recursion ? "'2" : "", writer->out);
        fputs(name->context ? "'" : "", writer->out);
        write_text(writer->out, name->context ? name->context : "");
    }
    writer->named[function] = true;
    fputc('\n', writer->out);
}

static void write_position(const Writer *writer, uint64_t address, uint32_t line)
{
    if (writer->costs->has_addresses)
        fprintf(writer->out, "0x%" PRIx64 " ", address);
    fprintf(writer->out, "%" PRIu32, line);
}

static void write_counts(FILE *out, const Count *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %" PRId64, counts[i]);
    fputc('\n', out);
}

static void note_declaration(Writer *writer, const Site *site)
{
    const FunctionKey *key = &costs_function(writer->costs, site->function)->key;
    Declaration *declaration =
        table_put(&writer->arena, &writer->declarations, &(FunctionId){key->name, key->file, key->object});
    declaration->frame = declaration->frame ? declaration->frame : source_frame_outermost(site->frame);
}

/* The engines give a function the file of its first instruction, which may have been inlined from a header. This
 * returns where the function is declared, if that is in another file; or else NULL. */
static const SourceFrame *declared_elsewhere(const Writer *writer, const FunctionKey *key)
{
    const Declaration *declaration = table_get(&writer->declarations, &(FunctionId){key->name, key->file, key->object});
    const SourceFrame *frame = declaration ? declaration->frame : NULL;
    return frame && frame->line && frame->file != key->file ? frame : NULL;
}

static void write_call(Writer *writer, const Call *call)
{
    const FunctionKey *callee = &costs_function(writer->costs, call->key.callee)->key;
    const SourceFrame *declared = declared_elsewhere(writer, callee);
    Name file = declared ? declared->file : callee->file;
    if (call->count == 0)
        fputs(OPEN_CALL_COMMENT "\n", writer->out);
    if (callee->object != writer->object)
        write_path(writer, "cob", &writer->objects, callee->object);
    if (file != writer->file)
        write_path(writer, "cfi", &writer->files, file);
    write_function_name(writer, "cfn", call->key.callee);
    fprintf(writer->out, "calls=%" PRId64 " ", call->count ? call->count : 1);
    write_position(writer, call->key.target_address, declared ? declared->line : call->key.target_line);
    fputc('\n', writer->out);
}

static void write_jump(Writer *writer, const Jump *jump)
{
    if (jump->key.target_file != writer->file)
        write_path(writer, "jfi", &writer->files, jump->key.target_file);
    if (jump->key.is_conditional)
        fprintf(writer->out, "jcnd=%" PRId64 "/%" PRId64 " ", jump->taken, jump->executed);
    else
        fprintf(writer->out, "jump=%" PRId64 " ", jump->taken);
    write_position(writer, jump->key.target_address, jump->key.target_line);
    fputc('\n', writer->out);
}

static void write_row(Writer *writer, Row row)
{
    if (row.site->file != writer->file)
        write_path(writer, "fi", &writer->files, row.site->file);
    writer->file = row.site->file;
    frames_write(&writer->frames, row.site->frame);
    const Count *counts = NULL;
    if (row.kind == ROW_CALL) {
        write_call(writer, (const Call *)row.site);
        counts = ((const Call *)row.site)->inclusive;
    } else if (row.kind == ROW_JUMP) {
        write_jump(writer, (const Jump *)row.site);
    } else {
        counts = ((const Line *)row.site)->self;
    }
    write_position(writer, row.site->address, row.site->line);
    write_counts(writer->out, counts, counts ? writer->costs->events.count : 0);
}

static void begin_function(Writer *writer, uint32_t function)
{
    const FunctionKey *key = &costs_function(writer->costs, function)->key;
    fputc('\n', writer->out);
    if (key->object != writer->object)
        write_path(writer, "ob", &writer->objects, key->object);
    const SourceFrame *declared = declared_elsewhere(writer, key);
    writer->file = declared ? declared->file : key->file;
    write_path(writer, "fl", &writer->files, writer->file);
    write_function_name(writer, "fn", function);
    writer->object = key->object;
}

static int compare_rows(const void *a_pointer, const void *b_pointer)
{
    const Row *a = a_pointer, *b = b_pointer;
    if (a->site->function != b->site->function)
        return ORDER(a->site->function, b->site->function);
    if (a->site->address != b->site->address)
        return ORDER(a->site->address, b->site->address);
    if (a->frame != b->frame)
        return ORDER(a->frame, b->frame);
    if (a->site->file != b->site->file)
        return strcmp(a->site->file, b->site->file);
    if (a->site->line != b->site->line)
        return ORDER(a->site->line, b->site->line);
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->site, b->site);
}

static void write_heading(Writer *writer, const Heading *heading)
{
    const Costs *costs = writer->costs;
    FILE *out = writer->out;
    fputs("# callgrind format\nversion: 1\ncreator: profrun-" PROFRUN_VERSION "\n", out);
    write_field(out, "cmd: ", heading->command);
    write_field(out, "desc: Region: ", heading->region);
    if (heading->calls != UNKNOWN_CALLS)
        fprintf(out, "desc: Calls: %" PRId64 "\n", heading->calls);
    if (costs->omits_calls)
        fputs("desc: " OMITTED_CALLS_DESCRIPTION "\n", out);
    if (costs->stack_depth)
        fprintf(out, "desc: Stacks: %" PRId64 "\n", costs->stack_depth);
    fprintf(out, "positions: %sline\n", costs->has_addresses ? "instr " : "");
    fprintf(out, "events: %s\nsummary:", events_text(&writer->arena, &costs->events));
    write_counts(out, costs->totals, costs->events.count);
}

void costs_write(const Costs *costs, const Heading *heading, FILE *out)
{
    Writer writer = {.costs = costs, .out = out, .files = TABLE(Name, Name), .objects = TABLE(Name, Name)};
    writer.frames = (FrameWriter){.arena = &writer.arena, .out = out, .copy = heading->copy};
    writer.named = NEW(&writer.arena, bool, costs->functions.count);
    VECTOR(Row) rows = {0};
    EACH_ROW (const Line, line, costs->lines)
        PUSH(&writer.arena, rows, (Row){&line->site, ROW_LINE, 0});
    EACH_ROW (const Call, call, costs->calls)
        PUSH(&writer.arena, rows, (Row){&call->key.site, ROW_CALL, 0});
    EACH_ROW (const Jump, jump, costs->jumps)
        PUSH(&writer.arena, rows, (Row){&jump->key.site, ROW_JUMP, 0});
    Table frames = TABLE(void *, void *);
    writer.declarations = TABLE(FunctionId, Declaration);
    EACH (row, rows) {
        row->frame = table_add(&writer.arena, &frames, &row->site->frame);
        note_declaration(&writer, row->site);
    }
    SORT(rows, compare_rows);

    write_heading(&writer, heading);
    EACH (row, rows) {
        if (row == rows.items || row->site->function != row[-1].site->function)
            begin_function(&writer, row->site->function);
        write_row(&writer, *row);
    }
    fputs("\ntotals:", out);
    write_counts(out, costs->totals, costs->events.count);
    arena_release(&writer.arena);
}
