#include "engines/valgrind/vgdb/packet.h"
#include "fuzz.h"

static void take_apart(Arena *arena, const char *body, size_t length)
{
    Stop stop;
    Text bytes = {.arena = arena};
    packet_parse_stop(body, 16, 7, &stop);
    REQUIRE(packet_register(body, 1) == 0 || length >= 32);
    REQUIRE(!packet_unhex(&bytes, body, length) || 2 * bytes.length == length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCRATCH(arena);
    Text inbox = {.arena = &arena}, body = {.arena = &arena};
    text_add_bytes(&inbox, (const char *)data, size);
    /* Random bytes seldom have the right checksum, so they are also sent as a packet's body. */
    packet_encode(&inbox, copy_bytes(&arena, (const char *)data, size));
    for (PacketState state; (state = packet_decode(&inbox, &body)) != PACKET_INCOMPLETE;)
        if (state == PACKET_READY)
            take_apart(&arena, body.data, body.length);
    return 0;
}
