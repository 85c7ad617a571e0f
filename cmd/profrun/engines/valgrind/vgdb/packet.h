/* Packets of the GDB remote protocol. No input or output happens here. */
#pragma once

#include "base/text.h"

void packet_encode(Text *out, const char *body);

typedef enum { PACKET_INCOMPLETE, PACKET_READY, PACKET_DAMAGED } PacketState;
/* Moves the first packet of `inbox` to `body`, with escapes and runs expanded. */
PacketState packet_decode(Text *inbox, Text *body);

/* Appends the bytes that pairs of hexadecimal digits spell. False if there is anything else. */
bool packet_unhex(Text *out, const char *digits, size_t length);

/* A register from the reply to "g", or 0. It and all registers before it must have 64 bits. */
uint64_t packet_register(const char *body, unsigned number);

enum { GDB_SIGTRAP = 5 };

typedef struct {
    bool has_ended;
    int signal;              /* in GDB's numbering */
    uint64_t thread, pc, sp; /* pc and sp are 0 unless the reply has those 64-bit registers */
} Stop;

/* False if the packet is not a stop reply. */
bool packet_parse_stop(const char *body, unsigned pc_register, unsigned sp_register, Stop *stop);
