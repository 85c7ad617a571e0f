#include "format/plain_lines.h"

/* With so few digits, a whole buffer of costs cannot overflow a sum that starts below INT64_MAX / 2. */
enum { MAX_DIGITS = 9 };

static inline const char *scan_short_decimal(const char *next, uint32_t *number)
{
    const char *start = next;
    uint32_t value = (uint32_t)(unsigned char)*next - '0';
    if (value > 9)
        return NULL;
    for (uint32_t digit; (digit = (uint32_t)(unsigned char)*++next - '0') < 10;)
        value = value * 10 + digit;
    *number = value;
    return next - start <= MAX_DIGITS ? next : NULL;
}

/* `line` holds the last line number, to which this one may be relative. */
static inline const char *scan_line_number(const char *next, uint64_t *line)
{
    char sign = *next;
    if (sign == '*')
        return next + 1;
    uint32_t number = 0;
    if (sign != '+' && sign != '-') {
        next = scan_short_decimal(next, &number);
        *line = number;
        return next;
    }
    next = scan_short_decimal(next + 1, &number);
    *line += sign == '-' ? -(uint64_t)number : number;
    return *line <= UINT32_MAX ? next : NULL;
}

/* Returns the next line. */
static inline const char *scan_cost_line(const char *next, uint64_t *line, uint32_t *cost)
{
    if (!(next = scan_line_number(next, line)) || *next != ' ' || !(next = scan_short_decimal(next + 1, cost)))
        return NULL;
    return *next == '\n' ? next + 1 : NULL;
}

static void pass_cost(Reader *reader, Count cost)
{
    reader->sums[0] += cost;
    if (cost)
        reader->sink->cost(reader->sink->self, &reader->site, &cost);
}

/* Returns the first line that it did not read. Unless the sink needs lines, it gets only their sum: a call for each
 * line costs `report` 10% more instructions. */
static const char *read_cost_lines(Reader *reader, const char *text)
{
    bool needs_lines = reader->sink->needs_lines;
    uint64_t last = reader->position[0], line = last;
    Count sum = 0;
    long count = 0;
    uint32_t cost;
    for (const char *next; (next = scan_cost_line(text, &line, &cost)); text = next, count++) {
        last = line;
        if (needs_lines) {
            reader->site.line = (uint32_t)line;
            pass_cost(reader, cost);
        } else {
            sum += cost;
        }
    }
    pass_cost(reader, sum);
    reader->position[0] = last;
    reader->line_number += count;
    return text;
}

/* Reads "calls=3 +20" and its cost line. Returns the first line that it did not read. */
static const char *read_call(Reader *reader, const char *text)
{
    uint64_t target = reader->position[0], line = target;
    uint32_t count, cost;
    const char *next =
        reader->callee && !reader->is_call_open ? scan_short_decimal(text + strlen("calls="), &count) : NULL;
    if (!next || *next != ' ' || !(next = scan_line_number(next + 1, &target)))
        return text;
    next += *next == ' ';
    if (*next != '\n' || !(next = scan_cost_line(next + 1, &line, &cost)))
        return text;
    reader->site.line = (uint32_t)line;
    reader->position[0] = reader->part.calls_keep_base ? reader->position[0] : line;
    reader->line_number += 2;
    CallKey key = {.site = reader->site, .callee = take_callee(reader), .target_line = (uint32_t)target};
    reader->sink->call(reader->sink->self, &key, count, &(Count){cost});
    return next;
}

void read_plain_lines(Reader *reader, Lines *lines)
{
    if (!reader->has_plain_lines || reader->awaited != AWAIT_NOTHING || reader->sums[0] > INT64_MAX / 2 ||
        reader->position[0] > UINT32_MAX)
        return;
    const char *start = lines_ahead(lines), *text = start;
    for (const char *before = NULL; text != before;) {
        before = text;
        if (*text == '\n') {
            text++;
            reader->line_number++;
        } else if (begins_call(text)) {
            text = read_call(reader, text);
        } else if (begins_cost_line(*text)) {
            text = read_cost_lines(reader, text);
        }
    }
    lines_skip(lines, (size_t)(text - start));
}
