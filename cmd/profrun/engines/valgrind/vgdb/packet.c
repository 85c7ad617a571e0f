#include "engines/valgrind/vgdb/packet.h"

enum { MAX_PACKET_LENGTH = 1 << 20, RUN_BIAS = 29, ESCAPE_MASK = 0x20 };

static unsigned checksum(const char *bytes, size_t length)
{
    unsigned sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += (unsigned char)bytes[i];
    return sum & 0xff;
}

void packet_encode(Text *out, const char *body)
{
    text_printf(out, "$%s#%02x", body, checksum(body, strlen(body)));
}

static bool expand(const char *next, const char *end, Text *body)
{
    body->length = 0;
    for (; next < end; next++) {
        if (*next != '*' && *next != '}') {
            text_add_char(body, *next);
        } else if (next + 1 == end || (*next == '*' && (body->length == 0 || next[1] < RUN_BIAS))) {
            return false;
        } else if (*next++ == '}') {
            text_add_char(body, (char)(*next ^ ESCAPE_MASK));
        } else {
            for (int run = *next - RUN_BIAS; run > 0; run--)
                text_add_char(body, body->data[body->length - 1]);
        }
    }
    text_string(body);
    return true;
}

PacketState packet_decode(Text *inbox, Text *body)
{
    char *data = text_string(inbox), *limit = data + inbox->length;
    const char *start = memchr(data, '$', inbox->length);
    const char *end = start ? memchr(start, '#', (size_t)(limit - start)) : NULL;
    if (!end || limit - end < 3)
        return inbox->length > MAX_PACKET_LENGTH ? PACKET_DAMAGED : PACKET_INCOMPLETE;
    start++;
    bool sound = hex_digit(end[1]) >= 0 && hex_digit(end[2]) >= 0 &&
                 (unsigned)(hex_digit(end[1]) * 16 + hex_digit(end[2])) == checksum(start, (size_t)(end - start)) &&
                 expand(start, end, body);
    inbox->length = (size_t)(limit - end - 3);
    memmove(data, end + 3, inbox->length);
    return sound ? PACKET_READY : PACKET_DAMAGED;
}

bool packet_unhex(Text *out, const char *digits, size_t length)
{
    for (size_t i = 0; i < length; i += 2) {
        if (i + 1 == length || hex_digit(digits[i]) < 0 || hex_digit(digits[i + 1]) < 0)
            return false;
        text_add_char(out, (char)(hex_digit(digits[i]) * 16 + hex_digit(digits[i + 1])));
    }
    return true;
}

/* A register comes in the target's byte order, which is this machine's. */
static uint64_t register_value(const char *digits, size_t length)
{
    SCRATCH(arena);
    Text bytes = {.arena = &arena};
    uint64_t value = 0;
    if (packet_unhex(&bytes, digits, length) && bytes.length == sizeof value)
        memcpy(&value, bytes.data, sizeof value);
    return value;
}

uint64_t packet_register(const char *body, unsigned number)
{
    const size_t digits = 2 * sizeof(uint64_t);
    return strlen(body) >= (number + 1) * digits ? register_value(body + number * digits, digits) : 0;
}

bool packet_parse_stop(const char *body, unsigned pc_register, unsigned sp_register, Stop *stop)
{
    if (!*body || !strchr("TSWX", *body) || hex_digit(body[1]) < 0 || hex_digit(body[2]) < 0)
        return false;
    *stop = (Stop){.has_ended = *body == 'W' || *body == 'X', .signal = hex_digit(body[1]) * 16 + hex_digit(body[2])};
    for (const char *field = body + 3; *field; field += *field == ';') {
        char *colon;
        unsigned long number = strtoul(field, &colon, 16);
        if (starts_with(field, "thread:"))
            stop->thread = strtoull(field + strlen("thread:"), NULL, 16);
        else if (*colon == ':' && number == pc_register)
            stop->pc = register_value(colon + 1, strcspn(colon + 1, ";"));
        else if (*colon == ':' && number == sp_register)
            stop->sp = register_value(colon + 1, strcspn(colon + 1, ";"));
        field += strcspn(field, ";");
    }
    return true;
}
