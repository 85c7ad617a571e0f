/* Reads DWARF's numbers and strings from bytes that may be damaged. A read past the end gives 0 or "", and so does
 * every read after it, so a caller need only look at `has_failed` when it is done. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LEB_BITS = 7, LEB_MORE = 0x80, LEB_SIGN = 0x40 };

typedef struct {
    const unsigned char *start;
    size_t size;
} Bytes;

typedef struct {
    const unsigned char *next, *end;
    bool has_failed;
} ByteReader;

static inline void bytes_fail(ByteReader *reader)
{
    reader->next = reader->end;
    reader->has_failed = true;
}

static inline ByteReader bytes_from(Bytes bytes, uint64_t offset)
{
    return offset < bytes.size ? (ByteReader){bytes.start + offset, bytes.start + bytes.size, false}
                               : (ByteReader){.has_failed = true};
}

static inline bool bytes_remain(const ByteReader *reader)
{
    return reader->next != reader->end;
}

/* Skips `size` bytes, and returns a reader of just those bytes. */
static inline ByteReader bytes_take(ByteReader *reader, uint64_t size)
{
    const unsigned char *start = reader->next;
    if (reader->has_failed || size > (uint64_t)(reader->end - start)) {
        bytes_fail(reader);
        return *reader;
    }
    reader->next += size;
    return (ByteReader){start, reader->next, false};
}

/* valgrind runs only programs with this machine's byte order. */
static inline uint64_t bytes_number(ByteReader *reader, size_t size)
{
    uint64_t number = 0;
    ByteReader taken = bytes_take(reader, size <= sizeof number ? size : UINT64_MAX);
    if (!taken.has_failed)
        memcpy((char *)&number + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof number - size : 0), taken.next, size);
    return number;
}

static inline uint64_t bytes_leb128(ByteReader *reader, bool is_signed)
{
    uint64_t number = 0;
    for (unsigned shift = 0; bytes_remain(reader);) {
        unsigned char byte = *reader->next++;
        number |= shift < 64 ? (uint64_t)(byte & ~LEB_MORE) << shift : 0;
        shift += LEB_BITS;
        if (!(byte & LEB_MORE))
            return is_signed && (byte & LEB_SIGN) && shift < 64 ? number | UINT64_MAX << shift : number;
    }
    bytes_fail(reader);
    return 0;
}

static inline uint64_t bytes_uleb128(ByteReader *reader)
{
    return bytes_leb128(reader, false);
}

static inline const char *bytes_string(ByteReader *reader)
{
    const char *start = (const char *)reader->next;
    size_t length = bytes_remain(reader) ? strnlen(start, (size_t)(reader->end - reader->next)) : 0;
    return bytes_take(reader, length + 1).has_failed ? "" : start;
}
