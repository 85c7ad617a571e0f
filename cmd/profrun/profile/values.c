#include "profile/values.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/spelling.h"

static int folded(char byte)
{
    return byte == '_' ? '-' : tolower((unsigned char)byte);
}

bool same_key(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b))
        a++, b++;
    return !*a && !*b;
}

Choice parse_choice(const char *text)
{
    static const char *const words[][2] = {{"no", "yes"}, {"false", "true"}, {"off", "on"}, {"n", "y"}, {"0", "1"}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (same_key(text, words[i][0]))
            return NO;
        if (same_key(text, words[i][1]))
            return YES;
    }
    return UNSET;
}

/* A comma or a space counts only between groups of three digits: "1,5" is not taken for 15. */
static const char *scan_decimal(const char *text, long double *number)
{
    char digits[64];
    size_t length = 0;
    for (; length + 1 < sizeof digits; text++) {
        bool groups = *text && strchr(", '", *text) && strspn(text + 1, "0123456789") == 3;
        if (length > 0 && (groups || *text == '_'))
            continue;
        bool exponent = (*text | 32) == 'e' && (is_digit(text[1]) || (text[1] == '+' && is_digit(text[2])));
        if (!is_digit(*text) && *text != '.' && !exponent && !(*text == '+' && length > 0))
            break;
        digits[length++] = *text;
    }
    digits[length] = '\0';
    char *end;
    *number = strtold(digits, &end);
    return length > 0 && !*end && *number < 1e19L ? text + strspn(text, " ") : NULL;
}

bool parse_amount(const char *text, long double *amount)
{
    static const char prefixes[] = "kmgt";
    const char *rest = scan_decimal(text, amount);
    const char *prefix = rest && *rest ? strchr(prefixes, *rest | 32) : NULL;
    if (!prefix)
        return rest && !*rest;
    for (const char *step = prefixes; step <= prefix; step++)
        *amount *= 1000;
    if (*amount < 1e18L) /* round, so that 1.1k is exactly 1100 */
        *amount = (long double)(int64_t)(*amount + 0.5L);
    return rest[1] == '\0';
}

bool parse_amount_with_unit(const char *text, long double *amount, Unit *unit)
{
    const char *symbol = scan_decimal(text, amount);
    int64_t size = symbol ? unit_parse(symbol, unit) : 0;
    if (size)
        *amount = floorl(*amount * size + 1e-3L); /* the small addend makes 1.1 kB exactly 1100 */
    return size != 0;
}

static double seconds_in(const char *unit, size_t length)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"seconds", 1}, {"secs", 1},     {"minutes", 60}, {"mins", 60},
                 {"ms", 0.001},  {"hours", 3600}, {"hrs", 3600},   {"days", 86400}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strncasecmp(unit, units[i].name, length) == 0)
            return units[i].seconds;
    return 0;
}

bool parse_duration(const char *text, double *seconds)
{
    *seconds = 0;
    do {
        long double number;
        const char *unit = scan_decimal(text, &number);
        size_t length = 0;
        while (unit && isalpha((unsigned char)unit[length]))
            length++;
        if (!unit || seconds_in(unit, length) == 0 || (length == 0 && (*unit || *seconds > 0)))
            return false;
        *seconds += (double)number * seconds_in(unit, length);
        text = unit + length + strspn(unit + length, " ");
    } while (*text);
    return true;
}

static bool expect_scalar(KeyReader *reader, const Node *node)
{
    if (node->kind == NODE_NULL || (node->text && !*node->text))
        return FAIL_AT(reader->error, node->place, "'%s' needs a value", reader->key);
    return node->text || FAIL_AT(reader->error, node->place, "'%s' takes plain text here, not a %s", reader->key,
                                 node->kind == NODE_LIST ? "list" : "mapping");
}

bool expect_map(KeyReader *reader, const Node *node)
{
    return node->kind == NODE_MAP || node->kind == NODE_NULL ||
           FAIL_AT(reader->error, node->place, "%s must be a mapping of 'key: value' pairs%s", reader->key,
                   node->text && strchr(node->text, ':') ? "\n  a space must follow each colon" : "");
}

int read_one_of(KeyReader *reader, const Node *node, const char *const *words)
{
    if (!expect_scalar(reader, node))
        return -1;
    Strings known = {0};
    Spelling spelling = {.wanted = node->text};
    for (int i = 0; words[i]; i++) {
        if (same_key(node->text, words[i]))
            return i;
        spelling_offer(&spelling, words[i]);
        PUSH(reader->arena, known, words[i]);
    }
    error_set_at(reader->error, node->place, "'%s' cannot be '%s'; it takes: %s%s", reader->key, node->text,
                 join(reader->arena, known, ", "), spelling_hint(reader->arena, &spelling));
    return -1;
}

bool read_flags(KeyReader *reader, const Node *node, const char *const *words, unsigned *flags)
{
    LocatedTexts given;
    *flags = 0;
    if (!read_names(reader, node, &given))
        return false;
    EACH (word, given) {
        Strings pieces = split(reader->arena, replaced(reader->arena, word->text, ",", " "), ' ');
        EACH (piece, pieces) {
            if (!**piece)
                continue;
            int index = read_one_of(reader, &(Node){.kind = NODE_SCALAR, .place = word->place, .text = *piece}, words);
            if (index < 0)
                return false;
            *flags |= 1U << index;
        }
    }
    return true;
}

bool read_number(KeyReader *reader, const Node *node, int64_t lowest, int64_t highest, int64_t *number)
{
    long double amount;
    if (!expect_scalar(reader, node))
        return false;
    if (!parse_amount(node->text + (*node->text == '+'), &amount) || amount < lowest || amount > highest ||
        amount != (long double)(int64_t)amount)
        return FAIL_AT(reader->error, node->place, "'%s' must be a whole number from %s to %s, not '%s'", reader->key,
                       with_commas(reader->arena, lowest), with_commas(reader->arena, highest), node->text);
    *number = (int64_t)amount;
    return true;
}

/* Without quotes, YAML takes {size} for a mapping. */
static bool is_bare_placeholder(const Node *node)
{
    return node->kind == NODE_MAP && node->members.count == 1 && equal(node->members.items->key->text, "size") &&
           equal_or_null(node->members.items->value->text, "");
}

static const char *text_of(const Node *node)
{
    return is_bare_placeholder(node) ? SIZE_PLACEHOLDER : node->text;
}

bool read_string(KeyReader *reader, const Node *node, void *field)
{
    *(LocatedText *)field = (LocatedText){text_of(node), node->place};
    return is_bare_placeholder(node) || expect_scalar(reader, node);
}

/* In [f(int, char)], YAML splits at the comma; the open parenthesis shows that the name goes on. */
static bool is_unfinished(const char *name)
{
    int depth = 0;
    bool is_operator = strstr(name, "operator") != NULL;
    for (; *name; name++)
        depth += (*name == '(') - (*name == ')') + (is_operator ? 0 : (*name == '<') - (*name == '>'));
    return depth > 0 && depth < 100;
}

static bool add_name(KeyReader *reader, const Node *node, LocatedTexts *words)
{
    enum { MAX_NAME_LENGTH = 16384 };
    if (node->kind == NODE_LIST) {
        EACH (item, node->members)
            if (!add_name(reader, item->value, words))
                return false;
        return true;
    }
    if (!expect_scalar(reader, node))
        return false;
    LocatedText *last = words->count ? &words->items[words->count - 1] : NULL;
    if (last && strlen(last->text) < MAX_NAME_LENGTH / 16 && is_unfinished(last->text))
        last->text = format(reader->arena, "%s, %s", last->text, node->text);
    else
        PUSH(reader->arena, *words, (LocatedText){trimmed(reader->arena, node->text), node->place});
    return strlen(node->text) <= MAX_NAME_LENGTH ||
           FAIL_AT(reader->error, node->place, "a name is longer than the limit of %d bytes", MAX_NAME_LENGTH);
}

bool read_names(KeyReader *reader, const Node *node, void *field)
{
    *(LocatedTexts *)field = (LocatedTexts){0};
    return node->kind == NODE_NULL || add_name(reader, node, field);
}

bool read_arguments(KeyReader *reader, const Node *node, void *field)
{
    LocatedTexts *words = field;
    *words = (LocatedTexts){0};
    if (node->kind == NODE_SCALAR || is_bare_placeholder(node)) {
        PUSH(reader->arena, *words, (LocatedText){text_of(node), node->place});
        return true;
    }
    if (node->kind == NODE_MAP)
        return FAIL_AT(reader->error, node->place, "'%s' takes a list, not a mapping", reader->key);
    EACH (item, node->members) {
        if (!text_of(item->value))
            return expect_scalar(reader, item->value);
        PUSH(reader->arena, *words, (LocatedText){text_of(item->value), item->value->place});
    }
    return true;
}

bool read_choice(KeyReader *reader, const Node *node, void *field)
{
    if (!expect_scalar(reader, node))
        return false;
    *(Choice *)field = parse_choice(node->text);
    return *(Choice *)field != UNSET ||
           FAIL_AT(reader->error, node->place, "'%s' must be yes or no, not '%s'", reader->key, node->text);
}

bool read_duration(KeyReader *reader, const Node *node, void *field)
{
    return expect_scalar(reader, node) &&
           (parse_duration(node->text, field) ||
            FAIL_AT(reader->error, node->place, "'%s' is not a length of time, such as 90s, 10m or 1h30m", node->text));
}

bool read_environment(KeyReader *reader, const Node *node, void *field)
{
    Strings *settings = field;
    if (!expect_map(reader, node))
        return false;
    EACH (member, node->members) {
        const char *name = member->key->text, *value = text_of(member->value);
        if (!*name || strchr(name, '='))
            return FAIL_AT(reader->error, member->key->place, "'%s' cannot name a variable; write NAME: VALUE", name);
        if (!value)
            return expect_scalar(reader, member->value);
        bool removes = member->value->kind == NODE_NULL && *value;
        PUSH(reader->arena, *settings, removes ? name : format(reader->arena, "%s=%s", name, value));
    }
    return true;
}
