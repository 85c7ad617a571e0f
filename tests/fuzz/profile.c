#include "fuzz.h"
#include "profile/keys.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCRATCH(arena);
    Profile profile = profile_default();
    LocatedText base = {0};
    Error error = {0};
    const Node *root = document_read(&arena, as_file(data, size), NULL, &error);
    bool ok = root && keys_find_base(&arena, root, &base, &error) && keys_apply(&arena, root, &profile, &error);
    REQUIRE(ok || (error.status == STATUS_FAILED && *error.message));
    return 0;
}
