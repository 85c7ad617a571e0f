#include "store/compressed_json.h"

#include <lzma.h>
#include <resolv.h>

enum { BYTES_PER_LINE = 750, LINE_SIZE = BYTES_PER_LINE / 3 * 4 + 1, MAX_EXPANDED_SIZE = 256 << 20 };

json_t *json_compress(json_t *value)
{
    SCRATCH(arena);
    size_t length = json_dumpb(value, NULL, 0, JSON_COMPACT), room = lzma_stream_buffer_bound(length), size = 0;
    char *text = NEW(&arena, char, length);
    uint8_t *bytes = NEW(&arena, uint8_t, room);
    json_dumpb(value, text, length, JSON_COMPACT);
    json_decref(value);
    if (lzma_easy_buffer_encode(LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC32, NULL, (const uint8_t *)text, length, bytes,
                                &size, room) != LZMA_OK)
        return NULL;
    json_t *lines = json_array();
    for (size_t at = 0; at < size; at += BYTES_PER_LINE) {
        char line[LINE_SIZE];
        b64_ntop(bytes + at, MIN(size - at, BYTES_PER_LINE), line, sizeof line);
        json_array_append_new(lines, json_string(line));
    }
    return lines;
}

json_t *json_expand(const json_t *lines)
{
    SCRATCH(arena);
    Text text = {.arena = &arena};
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret status = lzma_stream_decoder(&stream, MAX_EXPANDED_SIZE, 0);
    for (size_t i = 0; status == LZMA_OK && i < json_array_size(lines); i++) {
        uint8_t bytes[LINE_SIZE], block[1 << 16];
        const char *line = json_string_value(json_array_get(lines, i));
        int size = line ? b64_pton(line, bytes, sizeof bytes) : -1;
        status = size > 0 ? LZMA_OK : LZMA_DATA_ERROR;
        stream.next_in = bytes;
        stream.avail_in = (size_t)MAX(size, 0);
        while (status == LZMA_OK && stream.avail_in > 0) {
            stream.next_out = block;
            stream.avail_out = sizeof block;
            status = lzma_code(&stream, LZMA_RUN);
            text_add_bytes(&text, (const char *)block, sizeof block - stream.avail_out);
            status = text.length > MAX_EXPANDED_SIZE ? LZMA_MEM_ERROR : status;
        }
    }
    lzma_end(&stream);
    return status == LZMA_STREAM_END ? json_loadb(text_string(&text), text.length, 0, NULL) : NULL;
}
