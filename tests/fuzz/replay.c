/* Runs a fuzz target on the files that are named, so that kept cases are tests without libFuzzer. */
#include "base/files.h"
#include "fuzz.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        SCRATCH(arena);
        Text content;
        Error error;
        REQUIRE(read_file(&arena, argv[i], 1 << 20, &content, &error));
        LLVMFuzzerTestOneInput((const uint8_t *)content.data, content.length);
    }
    printf("%d\n", argc - 1);
    return 0;
}
