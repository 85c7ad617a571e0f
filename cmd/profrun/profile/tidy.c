#include "profile/tidy.h"

#include <yaml.h>

/* A character that should be a plain space, unless it turns out to be part of a value. */
typedef struct {
    const char *at;
    size_t index, line_index; /* its position and that of its line, in characters, as libyaml counts */
    bool is_indentation;      /* the line does not begin with a plain space, and has only blanks so far */
    bool is_in_value;
} StrayBlank;
typedef VECTOR(StrayBlank) StrayBlanks;

static const char *skip_blanks(const char *next)
{
    for (;; next += strlen(NO_BREAK_SPACE)) {
        next += strspn(next, " \t");
        if (!starts_with(next, NO_BREAK_SPACE))
            return next;
    }
}

static StrayBlanks find_stray_blanks(Arena *arena, const char *text)
{
    StrayBlanks blanks = {0};
    const char *line = text, *indentation_end = skip_blanks(text), *run_end = text;
    bool follows_separator = true;
    size_t index = 0, line_index = 0;
    for (const char *next = text; *next; next++) {
        if ((*next & 0xc0) == 0x80)
            continue;
        run_end = next < run_end ? run_end : skip_blanks(next);
        bool ends_line = *run_end == '\0' || *run_end == '\n' || *run_end == '\r';
        bool is_stray = starts_with(next, NO_BREAK_SPACE) ? follows_separator || ends_line : *next == '\t' && ends_line;
        if (is_stray)
            PUSH(arena, blanks, (StrayBlank){next, index, line_index, next < indentation_end && *line != ' ', false});
        follows_separator = is_stray || strchr("\r\n :,-[{", *next);
        index++;
        if (*next == '\n' || *next == '\r') {
            line = next + 1;
            line_index = index;
            indentation_end = skip_blanks(line);
        }
    }
    return blanks;
}

static const char *with_plain_spaces(Arena *arena, const char *text, StrayBlanks blanks)
{
    Text result = {.arena = arena};
    EACH (blank, blanks) {
        if (blank->is_in_value)
            continue;
        text_add_bytes(&result, text, (size_t)(blank->at - text));
        text_add_char(&result, ' ');
        text = blank->at + (*blank->at == '\t' ? 1 : strlen(NO_BREAK_SPACE));
    }
    text_add(&result, text);
    return text_string(&result);
}

/* Whether a blank between a scalar's start and its end belongs to the value. A block scalar's first line holds only its
 * `|` or `>`, and none of the value. */
static bool is_part_of(const yaml_event_t *scalar, const StrayBlank *blank)
{
    yaml_scalar_style_t style = scalar->data.scalar.style;
    if (style == YAML_SINGLE_QUOTED_SCALAR_STYLE || style == YAML_DOUBLE_QUOTED_SCALAR_STYLE)
        return true;
    bool is_on_first_line = blank->line_index <= scalar->start_mark.index;
    return !blank->is_indentation && (style == YAML_PLAIN_SCALAR_STYLE || !is_on_first_line);
}

/* `tidied` is the text with every stray blank replaced by a space. */
static void mark_blanks_in_values(const char *tidied, StrayBlanks blanks)
{
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)tidied, strlen(tidied));
    int depth = 0;
    size_t next = 0;
    while (next < blanks.count && depth <= MAX_NESTING + 1 && yaml_parser_parse(&parser, &event)) {
        if (event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT)
            depth++;
        if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT)
            depth--;
        if (event.type == YAML_STREAM_END_EVENT)
            next = blanks.count;
        for (; event.type == YAML_SCALAR_EVENT && next < blanks.count; next++) {
            StrayBlank *blank = &blanks.items[next];
            if (blank->index >= event.end_mark.index)
                break;
            blank->is_in_value = blank->index >= event.start_mark.index && is_part_of(&event, blank);
        }
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    /* After a syntax error, which tidying itself may have caused, the values cannot be located. So only indentation is
     * replaced there. */
    for (; next < blanks.count; next++)
        blanks.items[next].is_in_value = !blanks.items[next].is_indentation;
}

static const char *without_end_mark(Arena *arena, const char *text)
{
    const char *mark = strrchr(text, '\x1a');
    return mark && !mark[1 + strspn(mark + 1, "\r\n")] ? copy_bytes(arena, text, (size_t)(mark - text)) : text;
}

const char *tidy_profile(Arena *arena, const char *text)
{
    SCRATCH(scratch);
    text = without_end_mark(arena, text);
    StrayBlanks blanks = find_stray_blanks(&scratch, text);
    if (blanks.count == 0)
        return text;
    mark_blanks_in_values(with_plain_spaces(&scratch, text, blanks), blanks);
    return with_plain_spaces(arena, text, blanks);
}
