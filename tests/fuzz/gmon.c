#include "engines/native/gprof/gmon.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCRATCH(arena);
    Gmon gmon;
    if (!gmon_parse(&arena, (const char *)data, size, &gmon))
        REQUIRE(gmon.arcs.count + gmon.samples.count <= size);
    return 0;
}
