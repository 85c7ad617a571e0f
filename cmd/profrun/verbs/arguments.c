/* The options, and their parser. getopt_long would take abbreviations, which a later option could break. */
#include "base/spelling.h"
#include "profile/values.h"
#include "verbs/verb.h"

const Option options[OPTION_COUNT] = {
    [OPTION_PROFILE] = {'p', "profile", "PROFILE", "a path, or the name of a profile", NULL},
    [OPTION_FUNCTION] = {'f', "function", "NAME", "a region of that function; may repeat", NULL},
    [OPTION_REGION] = {'r', "region", "NAME", "only this region; may repeat", NULL},
    [OPTION_OUTPUT] = {'o', "output", "PATH", "the run folder; for export and diff, the file to write", NULL},
    [OPTION_DRY_RUN] = {'n', "dry-run", NULL, "print the engine's command line, and run nothing", NULL},
    [OPTION_INSTR_ATSTART] = {0, "instr-atstart", "WHEN", "auto, yes, no, or function:NAME", "auto yes no"},
    [OPTION_ENGINE] = {0, "engine", "NAME", "callgrind, gprof, xray or uftrace", "callgrind gprof xray uftrace"},
    [OPTION_TIMEOUT] = {0, "timeout", "TIME", "give up after this long, such as 90s or 10m", NULL},
    [OPTION_BASELINE] = {0, "baseline", "B", "compare with this baseline: a name or a path", NULL},
    [OPTION_SAVE_BASELINE] = {0, "save-baseline", "B", "store the run as this baseline", NULL},
    [OPTION_CASE] = {0, "case", "NAME", "only this case; may repeat", NULL},
    [OPTION_JOBS] = {'j', "jobs", "N", "run this many cases at once", NULL},
    [OPTION_SHARD] = {0, "shard", "I/N", "only the Ith of N shares of the cases, from 1", NULL},
    [OPTION_REPEAT] = {0, "repeat", "N", "run N times, and show how the counts vary", NULL},
    [OPTION_FORMAT] = {0, "format", "F", "text, json, csv or markdown, unless the verb has its own",
                       "text json csv markdown"},
    [OPTION_BY] = {0, "by", "WHAT", "sum by function, file or object", "function file object"},
    [OPTION_SORT] = {0, "sort", "KEY", "self, inclusive, calls, per-call, name, or an event",
                     "self inclusive calls per-call name"},
    [OPTION_EVENT] = {'e', "event", "EVENT", "the event to show, instead of the first", NULL},
    [OPTION_THRESHOLD] = {0, "threshold", "PERCENT", "leave out what costs less than this", NULL},
    [OPTION_TOP] = {0, "top", "N", "show this many functions; 0 for all", NULL},
    [OPTION_HIDE] = {0, "hide", "PATTERN", "fold these functions into their callers; may repeat", NULL},
    [OPTION_CALLERS] = {0, "callers", "NAME", "show who calls this function", NULL},
    [OPTION_CALLEES] = {0, "callees", "NAME", "show what this function calls", NULL},
    [OPTION_TREE] = {0, "tree", NULL, "show the call tree", NULL},
    [OPTION_SOURCE_MAP] = {0, "source-map", "OLD=NEW", "find the sources of folder OLD in NEW; may repeat", NULL},
    [OPTION_CONTEXT] = {0, "context", "N", "show N lines around each line with cost", NULL},
    [OPTION_PID] = {0, "pid", "PID", "steer only this process", NULL},
    [OPTION_QUIET] = {'q', "quiet", NULL, "print no summary; warnings and errors remain", NULL},
    [OPTION_VERBOSE] = {'v', "verbose", NULL, "also say how it is measured, and how instrumentation was switched",
                        NULL},
    [OPTION_COLOR] = {0, "color", "WHEN", "auto, always or never; NO_COLOR is honoured", "auto always never"},
    [OPTION_HELP] = {'h', "help", NULL, "print this help", NULL},
    [OPTION_VERSION] = {0, "version", NULL, "print the version", NULL},
};

/* `name` is a long option's, or else `letter` is a short one's. */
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

bool arguments_parse(Arena *arena, Strings words, Arguments *arguments, Error *error)
{
    *arguments = (Arguments){.verb = verbs};
    for (const Verb *verb = verbs; verb->name && words.count; verb++)
        if (equal(verb->name, words.items[0]))
            *arguments = (Arguments){.verb = verb, .names_verb = true};
    Parser parser = {arena, words, arguments->names_verb, arguments, error};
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

bool option_choice(const Arguments *arguments, OptionId id, const char *choices, int *index, Error *error)
{
    SCRATCH(arena);
    const char *text = option_text(arguments, id);
    Strings words = split(&arena, choices, ' ');
    for (size_t i = 0; text && i < words.count; i++)
        if (same_key(text, words.items[i])) {
            *index = (int)i;
            return true;
        }
    return !text || FAIL(error, "--%s cannot be '%s'; it takes: %s", options[id].name, text, join(&arena, words, ", "));
}

bool expect_operands(const Arguments *arguments, size_t least, size_t most, Error *error)
{
    return (arguments->operands.count >= least && arguments->operands.count <= most) ||
           FAIL(error, "usage: profrun %s %s", arguments->verb->name, arguments->verb->usage);
}
