#include "profile/document.h"

#include <strings.h>
#include <yaml.h>

#include "base/intern.h"
#include "base/table.h"
#include "base/text_file.h"
#include "profile/tidy.h"

enum { MAX_PROFILE_SIZE = 1 << 20, MAX_EXPANDED_SIZE = 8 << 20, WEIGHT_OF_A_NODE = 32 };

typedef struct {
    Name name;
    const Node *node;
} Named;

typedef struct {
    Arena *arena;
    const char *path;
    Text content;
    Strings lines; /* for messages; none if the file is in UTF-16 */
    yaml_parser_t parser;
    yaml_event_t event;
    Table anchors;
    size_t weight;
    Error *error;
} Parser;

static Place place_of(const Parser *parser, yaml_mark_t mark)
{
    const char *source = mark.line < parser->lines.count ? parser->lines.items[mark.line] : NULL;
    return (Place){parser->path, source, (int)mark.line + 1, (int)mark.column + 1};
}

static bool fail_on_star(Parser *parser, Place place)
{
    return FAIL_AT(parser->error, place,
                   "YAML reads an unquoted '*' as an alias, and there is no anchor of that name\n"
                   "  put a name that begins with a wildcard in quotes, as in \"*name\"");
}

/* For an invalid character, libyaml gives only a byte offset, and no line or column. */
static yaml_mark_t mark_at(const Parser *parser, size_t offset)
{
    const char *before = copy_bytes(parser->arena, parser->content.data, MIN(offset + 1, parser->content.length));
    Strings lines = split_lines(parser->arena, before);
    return lines.count ? (yaml_mark_t){.line = lines.count - 1, .column = strlen(lines.items[lines.count - 1]) - 1}
                       : (yaml_mark_t){0};
}

static bool fail_on_syntax(Parser *parser)
{
    const yaml_parser_t *yaml = &parser->parser;
    if (yaml->error == YAML_READER_ERROR && !is_utf8_text(&parser->content))
        return fail_on_encoding(parser->path, &parser->content, 1, parser->error);
    yaml_mark_t mark = yaml->error == YAML_READER_ERROR ? mark_at(parser, yaml->problem_offset) : yaml->problem_mark;
    Place place = place_of(parser, mark);
    const char *problem = yaml->problem ? yaml->problem : "bad syntax", *context = yaml->context ? yaml->context : "";
    if (place.source && place.source[strspn(place.source, " -")] == '\t')
        return FAIL_AT(parser->error, place, "a tab is used for indentation; YAML allows only spaces there");
    if (place.source && starts_with(place.source, "```"))
        return FAIL_AT(parser->error, place, "this is a Markdown fence, not YAML; remove these lines");
    if (strstr(context, "alias"))
        return fail_on_star(parser, place_of(parser, yaml->context_mark));
    if (*context)
        context = format(parser->arena, " (%s that begins on line %zu)", context, yaml->context_mark.line + 1);
    return FAIL_AT(parser->error, place, "not valid YAML: %s%s\n  a name with : , ? # [ or { in it may need quotes",
                   problem, context);
}

static bool advance(Parser *parser)
{
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->parser, &parser->event) || fail_on_syntax(parser);
}

static bool add_weight(Parser *parser, size_t weight, Place place)
{
    parser->weight += weight;
    return parser->weight <= MAX_EXPANDED_SIZE ||
           FAIL_AT(parser->error, place, "the profile, with its aliases expanded, is past the limit of 8 MiB");
}

static bool read_scalar(Parser *parser, Node *node)
{
    const yaml_event_t *event = &parser->event;
    const char *text = copy_bytes(parser->arena, (const char *)event->data.scalar.value, event->data.scalar.length);
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->kind = plain && (!*text || equal(text, "~") || strcasecmp(text, "null") == 0) ? NODE_NULL : NODE_SCALAR;
    node->text = text;
    if (strlen(text) != event->data.scalar.length)
        return FAIL_AT(parser->error, node->place, "a value cannot hold a zero byte");
    if (plain && (starts_with(text, "“") || starts_with(text, "‘")))
        return FAIL_AT(parser->error, node->place, "these are typographic quotes; YAML needs straight ones");
    /* A no-break space gets here only if tidy_profile could not run, as for a file in UTF-16. */
    if (plain && (starts_with(text, NO_BREAK_SPACE) || ends_with(text, NO_BREAK_SPACE)))
        return FAIL_AT(parser->error, node->place, "this has a no-break space beside it; YAML needs a plain space");
    return add_weight(parser, strlen(text), node->place);
}

/* An earlier merged mapping overrides a later one, and the mapping's own keys override all merged ones. */
static bool merge_into(Parser *parser, Node *map, Table *seen, const Node *source)
{
    if (source->kind != NODE_MAP && source->kind != NODE_LIST)
        return FAIL_AT(parser->error, source->place, "'<<' merges a mapping, or a list of mappings");
    EACH (member, source->members) {
        if (!member->key) {
            if (!merge_into(parser, map, seen, member->value))
                return false;
            continue;
        }
        Named *named = table_put(parser->arena, seen, &(Name){intern(member->key->text)});
        if (!named->node)
            PUSH(parser->arena, map->members, *member);
        named->node = member->key;
    }
    return true;
}

static const Node *read_node(Parser *parser, int depth);

static bool read_map(Parser *parser, Node *map, int depth)
{
    Table seen = TABLE(Name, Named);
    Node merged = {.kind = NODE_LIST};
    map->kind = NODE_MAP;
    while (advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT)
            return merge_into(parser, map, &seen, &merged);
        const Node *key = read_node(parser, depth + 1);
        const Node *value = key && advance(parser) ? read_node(parser, depth + 1) : NULL;
        if (!value)
            return false;
        if (!key->text)
            return FAIL_AT(parser->error, key->place, "a key must be plain text");
        if (equal(key->text, "<<")) {
            PUSH(parser->arena, merged.members, (Member){.value = value});
            continue;
        }
        Named *named = table_put(parser->arena, &seen, &(Name){intern(key->text)});
        if (named->node)
            return FAIL_AT(parser->error, key->place, "duplicate key '%s'; it is also on line %d", key->text,
                           named->node->place.line);
        named->node = key;
        PUSH(parser->arena, map->members, (Member){key, value});
    }
    return false;
}

static bool read_list(Parser *parser, Node *list, int depth)
{
    list->kind = NODE_LIST;
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const Node *item = read_node(parser, depth + 1);
        if (!item)
            return false;
        PUSH(parser->arena, list->members, (Member){.value = item});
    }
    return false;
}

static Name anchor_of(const yaml_event_t *event)
{
    const yaml_char_t *anchor = event->data.mapping_start.anchor;
    if (event->type == YAML_ALIAS_EVENT)
        anchor = event->data.alias.anchor;
    else if (event->type == YAML_SCALAR_EVENT)
        anchor = event->data.scalar.anchor;
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        anchor = event->data.sequence_start.anchor;
    return anchor ? intern((const char *)anchor) : NULL;
}

static const Node *read_node(Parser *parser, int depth)
{
    Place place = place_of(parser, parser->event.start_mark);
    Name anchor = anchor_of(&parser->event);
    yaml_event_type_t type = parser->event.type;
    if (type == YAML_ALIAS_EVENT) {
        const Named *named = table_get(&parser->anchors, &anchor);
        if (!named)
            fail_on_star(parser, place);
        return named && add_weight(parser, named->node->weight, place) ? named->node : NULL;
    }
    if (depth > MAX_NESTING) {
        error_set_at(parser->error, place, "the profile is nested deeper than the limit of %d", MAX_NESTING);
        return NULL;
    }
    Node *node = NEW(parser->arena, Node, 1);
    size_t weight_before = parser->weight;
    node->place = place;
    bool ok = type == YAML_SCALAR_EVENT          ? read_scalar(parser, node)
              : type == YAML_MAPPING_START_EVENT ? read_map(parser, node, depth)
                                                 : read_list(parser, node, depth);
    if (!ok || !add_weight(parser, WEIGHT_OF_A_NODE, place))
        return NULL;
    node->weight = parser->weight - weight_before;
    if (anchor)
        ((Named *)table_put(parser->arena, &parser->anchors, &anchor))->node = node;
    return node;
}

/* Empty documents, as a stray `---` makes them, do not count. */
static const Node *read_stream(Parser *parser)
{
    const Node *root = NEW(parser->arena, Node, 1);
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const Node *node = advance(parser) ? read_node(parser, 0) : NULL;
        if (!node)
            return NULL;
        if (node->kind != NODE_NULL && root->kind != NODE_NULL) {
            error_set_at(parser->error, node->place, "a second YAML document begins here; a profile is only one");
            return NULL;
        }
        root = node->kind == NODE_NULL ? root : node;
    }
    return NULL;
}

const Node *document_read(Arena *arena, const char *path, Text *text, Error *error)
{
    Parser parser = {.arena = arena, .path = path, .anchors = TABLE(Name, Named), .error = error};
    if (!read_text(arena, path, MAX_PROFILE_SIZE, &parser.content, error))
        return NULL;
    if (is_utf8_text(&parser.content)) {
        const char *tidied = tidy_profile(arena, parser.content.data);
        parser.content = (Text){.arena = arena};
        text_add(&parser.content, tidied);
        parser.lines = split_lines(arena, tidied);
    }
    if (text)
        *text = parser.content;
    yaml_parser_initialize(&parser.parser);
    yaml_parser_set_input_string(&parser.parser, (const unsigned char *)text_string(&parser.content),
                                 parser.content.length);
    const Node *root = read_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.parser);
    return root;
}
