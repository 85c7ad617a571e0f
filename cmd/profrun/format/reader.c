#include "format/reader.h"

#include <strings.h>

#include "format/plain_lines.h"

static bool wrong(Reader *reader, const char *problem)
{
    reader->problem = problem;
    return problem == NULL;
}

static bool begin_body(Reader *reader)
{
    if (reader->in_body)
        return true;
    if (reader->part.header.events.count == 0)
        return wrong(
            reader,
            "no 'events:' line comes before the costs, so this is not a callgrind file with LF or CRLF line ends");
    reader->in_body = reader->saw_part = true;
    return reader->sink->begin(reader->sink->self, &reader->part.header, reader->error);
}

static bool end_part(Reader *reader)
{
    Part *part = &reader->part;
    if (!begin_body(reader))
        return false;
    if (reader->awaited == AWAIT_CALL)
        return wrong(reader, "a 'calls=' line has no cost line, so the file is damaged or cut short");
    if (!part->has_totals && (part->header.from_callgrind || part->from_cachegrind))
        return wrong(reader, "the closing totals are missing, so the file is cut short (was the disk full?)");
    for (size_t i = 0; part->has_totals && i < part->header.events.count; i++)
        if (part->totals[i] != reader->sums[i]) {
            reader->line_number = part->totals_line;
            return wrong(reader,
                         format(&reader->arena,
                                "the %s costs add up to %s, but the totals say %s: the file is damaged or cut short",
                                part->header.events.names[i], with_commas(&reader->arena, reader->sums[i]),
                                with_commas(&reader->arena, part->totals[i])));
        }
    memset(reader->sums, 0, sizeof reader->sums);
    memset(reader->position, 0, sizeof reader->position);
    reader->in_body = reader->has_plain_lines = part->has_totals = false;
    part->totals_line = 0;
    reader->frames = (FrameReader){0};
    reader->site.frame = NULL;
    return true;
}

static inline const char *scan_position(Reader *reader, const char *next, uint64_t *position)
{
    for (size_t i = 0; i < reader->part.position_count; i++) {
        next = skip_blanks(next);
        char sign = *next;
        uint64_t value = 0;
        next = sign == '*' ? next + 1 : scan_number(next + (sign == '+' || sign == '-'), &value);
        if (!next || (*next && *next != ' ' && *next != '\t'))
            return NULL;
        uint64_t base = is_digit(sign) ? 0 : reader->position[i];
        position[i] = sign == '-' ? base - value : base + value;
    }
    return next;
}

static void place(const Reader *reader, const uint64_t *position, uint32_t *line, uint64_t *address)
{
    const Part *part = &reader->part;
    *line =
        part->line_column < 0 || position[part->line_column] > UINT32_MAX ? 0 : (uint32_t)position[part->line_column];
    *address = part->address_column < 0 ? 0 : position[part->address_column];
}

/* callgrind's inclusive cost for an open call can wrap below zero. That happens in a dump that is made while a signal
 * handler runs, or after instrumentation has been restarted. */
static void read_wrapped_costs(const Sink *sink, const char *next, Count *costs, size_t events)
{
    for (size_t i = 0; i < events; i++) {
        char *end;
        Count cost = (Count)strtoull(next, &end, 10);
        costs[i] = sink->takes_wrapped_calls ? cost : 0;
        next = end;
    }
}

static bool read_cost_line(Reader *reader, const char *line)
{
    const Sink *sink = reader->sink;
    size_t events = reader->part.header.events.count;
    Count costs[MAX_EVENTS];
    if (!reader->in_body && !begin_body(reader))
        return false;
    if (!reader->has_function)
        return wrong(reader, "a cost line comes before any 'fn=' line");
    uint64_t aside[MAX_POSITIONS] = {0},
             *position = reader->awaited && reader->part.calls_keep_base ? aside : reader->position;
    const char *rest = scan_position(reader, line, position);
    const char *problem = rest ? scan_costs(rest, costs, events) : "a position is not a number";
    if (problem && reader->awaited == AWAIT_CALL && reader->part.header.from_callgrind &&
        strstr(rest ? rest : "", " 184467"))
        read_wrapped_costs(sink, rest, costs, events);
    else if (!wrong(reader, problem))
        return false;
    place(reader, position, &reader->site.line, &reader->site.address);
    reader->has_plain_lines = events == 1 && reader->part.position_count == 1 && reader->part.line_column == 0;

    Awaited awaited = reader->awaited;
    reader->awaited = AWAIT_NOTHING;
    if (awaited == AWAIT_CALL) {
        reader->call.site = reader->site;
        sink->call(sink->self, &reader->call, reader->call_count, costs);
        return true;
    }
    if (awaited == AWAIT_JUMP && sink->jump) {
        reader->jump.key.site = reader->site;
        sink->jump(sink->self, &reader->jump);
    }
    Count any = 0;
    for (size_t i = 0; i < events; i++) {
        any |= costs[i];
        if (__builtin_add_overflow(reader->sums[i], costs[i], &reader->sums[i]))
            return wrong(reader, "a count overflows 64 bits");
    }
    if (any)
        sink->cost(sink->self, &reader->site, costs);
    return true;
}

/* Old callgrind and yappi use name numbers that they never define. In a file from profrun or from a newer callgrind, an
 * undefined number means that the file is damaged. */
static Slot *find_name(Reader *reader, Names *names, char *value, char **text, Slot *unnumbered)
{
    bool is_undefined = false;
    Slot *slot = names_find(&reader->arena, names, value, text, unnumbered, &is_undefined);
    if (!slot)
        wrong(reader,
              "the file has too many names, or numbers them too sparsely; the limit is 128 million in sequence");
    if (!is_undefined)
        return slot;
    if (!reader->sink->undefined_name || reader->part.defines_names) {
        wrong(reader, "this name's number was never defined, so the file is damaged");
        return NULL;
    }
    reader->sink->undefined_name(reader->sink->self);
    *text = names == &reader->functions ? format(&reader->arena, "??? %s", value) : copy(&reader->arena, "???");
    return slot;
}

static bool read_path(Reader *reader, Names *names, char *value, Name *path)
{
    char *text;
    Slot *slot = find_name(reader, names, value, &text, &reader->unnumbered_path);
    if (!slot)
        return false;
    if (!*slot) {
        PUSH(&reader->arena, reader->paths, NULL);
        *slot = (Slot)reader->paths.count;
    }
    Name *known = AT(reader->paths, *slot - 1);
    if (text)
        *known = intern_bytes(text, length_without_blanks(text));
    if (text && names == &reader->files)
        *known = first_spelling(&reader->arena, &reader->spellings, *known);
    *path = *known;
    return true;
}

/* Returns 0 on an error. */
static Slot read_function_name(Reader *reader, char *value)
{
    char *text;
    Slot unnumbered, *slot = find_name(reader, &reader->functions, value, &text, &unnumbered);
    if (!slot)
        return 0;
    if (text) {
        FunctionName name = parse_function_name(text);
        *slot = reader->sink->name(reader->sink->self, &name) + 1;
        while (reader->last_places.count < *slot)
            PUSH(&reader->arena, reader->last_places, (LastPlace){0});
    }
    return *slot;
}

static bool read_function(Reader *reader, char *value)
{
    Slot name = read_function_name(reader, value);
    if (!name)
        return false;
    reader->site.file = reader->function_file ? reader->function_file : reader->site.file;
    reader->site.function = function_of(reader, name, reader->site.file, reader->object);
    reader->has_function = true;
    return true;
}

static bool read_callee(Reader *reader, char *value)
{
    reader->callee = read_function_name(reader, value);
    return reader->callee != 0;
}

static const char *scan_count(const char *next, Count *count)
{
    uint64_t value = 0;
    next = scan_number(next, &value);
    *count = (Count)value;
    return value <= INT64_MAX ? next : NULL;
}

/* A target's position is relative to that of the last cost line, and does not become the base for the next. Some tools
 * leave it out. */
static void scan_target(Reader *reader, const char *next, uint32_t *line, uint64_t *address)
{
    uint64_t target[MAX_POSITIONS] = {0};
    scan_position(reader, next, target);
    place(reader, target, line, address);
}

static bool read_calls(Reader *reader, const char *value)
{
    const char *rest = scan_count(value, &reader->call_count);
    if (!rest || !reader->callee)
        return wrong(reader, rest ? "a 'calls=' line comes before any 'cfn=' line"
                                  : "the count of calls is not a number of 64 bits");
    scan_target(reader, rest, &reader->call.target_line, &reader->call.target_address);
    reader->call.callee = take_callee(reader);
    reader->call_count = reader->is_call_open ? 0 : reader->call_count;
    reader->is_call_open = false;
    reader->awaited = AWAIT_CALL;
    return true;
}

static bool read_jump(Reader *reader, const char *value, bool is_conditional)
{
    Jump *jump = &reader->jump;
    *jump = (Jump){.key = {.target_file = reader->jump_file ? reader->jump_file : reader->site.file,
                           .is_conditional = is_conditional}};
    const char *rest = scan_count(value, &jump->taken);
    if (rest && is_conditional)
        rest = scan_count(rest + strspn(rest, "/ "), &jump->executed);
    if (!rest)
        return wrong(reader, "the count of jumps is not a number of 64 bits");
    scan_target(reader, rest, &jump->key.target_line, &jump->key.target_address);
    reader->jump_file = NULL;
    reader->awaited = AWAIT_JUMP;
    return true;
}

/* A key of up to eight letters as one number, in lower case, so that keys compare in one step. With strcasecmp instead,
 * `report` takes 4% more instructions. */
static inline uint64_t packed(const char *key, size_t length)
{
    uint64_t number = 0;
#pragma GCC unroll 8 /* so that it folds to a constant in IS */
    for (size_t i = 0; i < 8; i++)
        if (i < length)
            number = number << 8 | (unsigned char)(key[i] | 32);
    return number;
}
#define IS(literal) (key == packed(literal, sizeof(literal) - 1))

static bool read_assignment(Reader *reader, uint64_t key, char *value)
{
    if (!begin_body(reader))
        return false;
    if (reader->awaited == AWAIT_CALL)
        return wrong(reader, "a cost line must follow each 'calls=' line");
    if (IS("cfn"))
        return read_callee(reader, value);
    if (IS("calls") || IS("rcalls"))
        return read_calls(reader, value);
    if (IS("fn"))
        return read_function(reader, value);
    if (IS("fi") || IS("fe"))
        return read_path(reader, &reader->files, value, &reader->site.file);
    if (IS("cfi") || IS("cfl"))
        return read_path(reader, &reader->files, value, &reader->callee_file);
    if (IS("cob"))
        return read_path(reader, &reader->objects, value, &reader->callee_object);
    if (IS("ob"))
        return read_path(reader, &reader->objects, value, &reader->object);
    if (IS("jfi"))
        return read_path(reader, &reader->files, value, &reader->jump_file);
    if (IS("jump") || IS("jcnd"))
        return read_jump(reader, value, IS("jcnd"));
    if (IS("jfn"))
        return read_function_name(reader, value) != 0;
    if (!IS("fl"))
        return wrong(reader, "this line is not in callgrind format");
    bool ok = read_path(reader, &reader->files, value, &reader->site.file);
    reader->function_file = reader->site.file;
    return ok;
}

static bool read_field(Reader *reader, const char *key, char *value)
{
    value[length_without_blanks(value)] = '\0';
    bool closes = strcasecmp(key, "totals") == 0 || strcasecmp(key, "summary") == 0;
    bool opens = strcasecmp(key, "part") == 0 || strcasecmp(key, "version") == 0;
    bool was_empty = opens && reader->part.has_totals;
    if (((reader->in_body && !closes) || was_empty) && !end_part(reader))
        return false;
    reader->saw_part = reader->saw_part && reader->in_body;
    bool ok = wrong(reader, part_read_field(&reader->part, key, value, reader->in_body));
    if (reader->part.has_totals && !reader->part.totals_line)
        reader->part.totals_line = reader->line_number;
    return ok;
}

static size_t key_length(const char *line)
{
    size_t length = 0;
    while ((line[length] | 32) >= 'a' && (line[length] | 32) <= 'z')
        length++;
    return length;
}

static bool read_comment(Reader *reader, const char *line)
{
    reader->is_call_open |= starts_with(line, OPEN_CALL_COMMENT);
    return !reader->sink->needs_lines ||
           wrong(reader, frames_read(&reader->arena, &reader->frames, &reader->spellings, line, &reader->site.frame));
}

static bool read_line(Reader *reader, char *line)
{
    if (*line == '#')
        return read_comment(reader, line);
    if (!*line)
        return true;
    if (*line == '=' && starts_with(line, "====")) /* Xdebug appends a run */
        return !reader->in_body || end_part(reader);
    size_t length = key_length(line);
    char *mark = line + (skip_blanks(line + length) - line);
    if (length == 0 || (*mark != '=' && *mark != ':'))
        return wrong(reader, "this line is not in callgrind format");
    char *value = line + (skip_blanks(mark + 1) - line);
    if (*mark == '=')
        return read_assignment(reader, packed(line, length), value);
    line[length] = '\0';
    return read_field(reader, line, value);
}

/* callgrind writes a path as it is, so a line break in one splits its line in two. */
static bool may_be_continued(const Reader *reader, const char *line)
{
    if (!reader->part.header.from_callgrind)
        return false;
    size_t length = key_length(line);
    if (line[length] != '=')
        return starts_with(line, "cmd:");
    uint64_t key = packed(line, length);
    bool names_path = IS("fl") || IS("fi") || IS("fe") || IS("ob") || IS("cfi") || IS("cfl") || IS("cob") || IS("jfi");
    return names_path && strchr(line, '/');
}

static bool is_continuation(const char *line)
{
    size_t length = key_length(line);
    if (length > 0 && (line[length] == '=' || line[length] == ':'))
        return false;
    return *line != '#' && line[strspn(line, "0123456789abcdefx+-* \t")] != '\0';
}

static bool read_pending(Reader *reader)
{
    char *line = text_string(&reader->pending);
    long line_number = reader->line_number;
    reader->pending.length = 0;
    reader->line_number = reader->pending_line;
    if (!read_line(reader, line))
        return false;
    reader->line_number = line_number;
    return true;
}

/* Whether the line begins with "fn=(" at a point where nothing else needs checking. Most lines that are not plain begin
 * with "fn=(" or "cfn=(", and leaving them to read_line costs `report` 10% more instructions. */
static bool is_usual_function(const Reader *reader, const char *line)
{
    return line[0] == 'f' && line[1] == 'n' && line[2] == '=' && line[3] == '(' && reader->in_body &&
           reader->awaited == AWAIT_NOTHING;
}

static bool read_lines(Reader *reader, Lines *lines)
{
    for (char *line; (line = lines_next(lines));) {
        reader->line_number++;
        if (reader->pending.length && !begins_cost_line(*skip_blanks(line)) && is_continuation(skip_blanks(line))) {
            text_printf(&reader->pending, "\n%s", line);
            continue;
        }
        if (reader->pending.length && !read_pending(reader))
            return false;
        line += skip_blanks(line) - line;
        if (begins_cost_line(*line)) {
            if (!read_cost_line(reader, line))
                return false;
        } else if (*line == 'c' && is_usual_function(reader, line + 1)) {
            if (!read_callee(reader, line + strlen("cfn=")))
                return false;
        } else if (is_usual_function(reader, line)) {
            if (!read_function(reader, line + strlen("fn=")))
                return false;
        } else if (may_be_continued(reader, line)) {
            text_add(&reader->pending, line);
            reader->pending_line = reader->line_number;
        } else if (!read_line(reader, line)) {
            return false;
        }
        if (!may_be_plain_line(lines_ahead(lines)))
            continue;
        if (reader->pending.length && !read_pending(reader))
            return false;
        read_plain_lines(reader, lines);
    }
    return !reader->pending.length || read_pending(reader);
}

bool read_callgrind(const char *path, const Sink *sink, Error *error)
{
    Lines *lines = lines_open(path, error);
    if (!lines)
        return false;
    Reader reader = {.sink = sink, .error = error, .part = part_default()};
    reader.files = reader.objects = reader.functions = names_empty();
    reader.object = reader.site.file = intern("???");
    reader.pending.arena = &reader.arena;
    error->status = 0;

    bool read = read_lines(&reader, lines), ok = lines_close(lines, reader.line_number, error);
    if (ok && read && reader.line_number == 0)
        wrong(&reader, "the file is empty");
    else if (ok && read && (reader.in_body || !reader.saw_part))
        end_part(&reader);
    if (ok && (reader.problem || error->status))
        ok = FAIL(error, "%s:%ld: %s", path, MAX(reader.line_number, 1),
                  reader.problem ? reader.problem : error->message);
    arena_release(&reader.arena);
    return ok;
}

static bool keep_header(void *self, const Header *header, Error *error)
{
    (void)error;
    *(Header *)self = *header;
    return false;
}

bool read_header(const char *path, Header *header, Error *error)
{
    return read_callgrind(path, &(Sink){.self = header, .begin = keep_header}, error);
}
