#include "cli/arguments.h"

#include "base/spelling.h"
#include "profile/values.h"

/* Finds a long option by `name`, or a short option by `letter` if `name` is NULL. */
static OptionId find_option(Arena *arena, const Verb *verb, const char *name, char letter, Error *error)
{
    Spelling spelling = {.wanted = name ? name : ""};
    for (const OptionId *id = verb->options; *id; id++) {
        if (name ? equal(options[*id].name, name) : options[*id].letter == letter)
            return *id;
        spelling_offer(&spelling, options[*id].name);
    }
    const char *hint = spelling.best ? format(arena, "did you mean --%s? ", spelling.best) : "";
    error_set(error, STATUS_FAILED, "unknown option %s\n  %s`profrun %s --help` lists the options",
              name ? format(arena, "--%s", name) : format(arena, "-%c", letter), hint, verb->name);
    return OPTION_END;
}

typedef struct {
    Arena *arena;
    Strings words;
    size_t next;
    Arguments *arguments;
    Error *error;
} Parser;

static bool is_color_choice(const char *word)
{
    return equal(word, "auto") || equal(word, "always") || equal(word, "never");
}

/* `attached` is the value that came in the same word, or NULL. */
static bool take_option(Parser *parser, OptionId id, const char *attached)
{
    const char *following = parser->next < parser->words.count ? parser->words.items[parser->next] : NULL;
    if (attached && !options[id].value)
        return FAIL(parser->error, "--%s takes no value", options[id].name);
    if (id == OPTION_COLOR && !attached && !(following && is_color_choice(following)))
        attached = "always";
    if (options[id].value && !attached) {
        parser->arguments->unfinished = following ? OPTION_END : id;
        if (!following)
            return FAIL(parser->error, "--%s needs a value: %s", options[id].name, options[id].help);
        attached = parser->words.items[parser->next++];
    }
    if (attached && (!*attached || (id == OPTION_COLOR && !is_color_choice(attached))))
        return FAIL(parser->error, "--%s cannot be '%s': %s", options[id].name, attached, options[id].help);
    PUSH(parser->arena, parser->arguments->values[id], attached ? attached : "");
    return true;
}

static bool take_word(Parser *parser, const char *word)
{
    const Verb *verb = parser->arguments->verb;
    if (word[1] == '-') {
        const char *equals = strchr(word, '=');
        OptionId id = find_option(parser->arena, verb, copy_bytes(parser->arena, word + 2, strcspn(word + 2, "=")), 0,
                                  parser->error);
        return id && take_option(parser, id, equals ? equals + 1 : NULL);
    }
    for (word++; *word; word++) {
        OptionId id = find_option(parser->arena, verb, NULL, *word, parser->error);
        if (!id || options[id].value)
            return id && take_option(parser, id, word[1] ? word + 1 : NULL);
        take_option(parser, id, NULL);
    }
    return true;
}

bool arguments_parse(Arena *arena, const Verb *const *verbs, Strings words, Arguments *arguments, Error *error)
{
    *arguments = (Arguments){.all_verbs = verbs, .verb = verbs[0]};
    for (const Verb *const *verb = verbs; *verb && words.count; verb++)
        if (equal((*verb)->name, words.items[0])) {
            arguments->verb = *verb;
            arguments->names_verb = true;
        }
    Parser parser = {arena, words, arguments->names_verb ? 1 : 0, arguments, error};
    for (bool in_options = true; parser.next < words.count;) {
        const char *word = words.items[parser.next++];
        if (in_options && equal(word, "--")) {
            in_options = false;
        } else if (in_options && word[0] == '-' && word[1]) {
            if (!take_word(&parser, word))
                return false;
        } else {
            PUSH(arena, arguments->operands, word);
            in_options = in_options && !arguments->verb->takes_command;
        }
    }
    return true;
}

bool option_given(const Arguments *arguments, OptionId id)
{
    return arguments->values[id].count > 0;
}

const char *option_text(const Arguments *arguments, OptionId id)
{
    return option_given(arguments, id) ? arguments->values[id].items[arguments->values[id].count - 1] : NULL;
}

bool option_number(const Arguments *arguments, OptionId id, int64_t lowest, int64_t *number, Error *error)
{
    const char *text = option_text(arguments, id);
    return !text || (parse_integer(text, number) && *number >= lowest && *number <= INT32_MAX) ||
           FAIL(error, "--%s takes a whole number, from %lld, not '%s'", options[id].name, (long long)lowest, text);
}

bool option_percent(const Arguments *arguments, OptionId id, double *percent, Error *error)
{
    const char *text = option_text(arguments, id);
    if (!text)
        return true;
    char *end;
    *percent = strtod(text, &end);
    return (end != text && (!*end || equal(end, "%")) && *percent >= 0 && *percent <= 100) ||
           FAIL(error, "--%s takes a percentage, such as 0.5, not '%s'", options[id].name, text);
}

bool option_seconds(const Arguments *arguments, OptionId id, double *seconds, Error *error)
{
    const char *text = option_text(arguments, id);
    return !text || parse_duration(text, seconds) ||
           FAIL(error, "--%s takes a length of time, such as 90s, 10m or 1h30m, not '%s'", options[id].name, text);
}

bool option_choice(const Arguments *arguments, OptionId id, Strings choices, size_t *index, Error *error)
{
    SCRATCH(arena);
    const char *text = option_text(arguments, id);
    for (size_t i = 0; text && i < choices.count; i++)
        if (same_key(text, choices.items[i])) {
            *index = i;
            return true;
        }
    return !text ||
           FAIL(error, "--%s cannot be '%s'; it takes: %s", options[id].name, text, join(&arena, choices, ", "));
}

Strings option_choices(Arena *arena, OptionId id)
{
    return split(arena, options[id].choices ? options[id].choices : "", ' ');
}

bool fail_on_usage(const Arguments *arguments, Error *error)
{
    return FAIL(error, "usage: profrun %s %s", arguments->verb->name, arguments->verb->usage);
}

bool expect_operands(const Arguments *arguments, size_t min, size_t max, Error *error)
{
    return (arguments->operands.count >= min && arguments->operands.count <= max) || fail_on_usage(arguments, error);
}

const char *operand(const Arguments *arguments, size_t index)
{
    return index < arguments->operands.count ? arguments->operands.items[index] : NULL;
}
