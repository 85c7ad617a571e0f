/* print_positions OBJECT: for each hexadecimal address on standard input, prints it with its file and line. */
#include <inttypes.h>
#include <stdio.h>

#include "symbols/line_table.h"

int main(int count, char **arguments)
{
    SCRATCH(arena);
    Error error;
    Object *object = count == 2 ? object_open(&arena, arguments[1], &error) : NULL;
    if (!object)
        return 2;
    for (char text[32]; fgets(text, sizeof text, stdin);) {
        uint64_t address = strtoull(text, NULL, 16);
        SourcePosition position = object_position_at(object, address);
        printf("0x%" PRIx64 " %s:%" PRIu32 "\n", address, position.file, position.line);
    }
    object_close(object);
    return 0;
}
