#include "store/merge.h"
#include "verbs/measure.h"

/* A result that lacks a rank, a shard, a case or a region must not pass a gate or become a baseline. */
static int status_of(const json_t *record)
{
    if (json_object_get(record, "missing"))
        return STATUS_FAILED;
    const char *name;
    json_t *listed;
    json_object_foreach (json_object_get(record, "cases"), name, listed)
        if (json_integer_value(json_object_get(listed, "status")))
            return (int)json_integer_value(json_object_get(listed, "status"));
    json_object_foreach (json_object_get(record, "regions"), name, listed)
        if (region_failed(listed))
            return STATUS_EMPTY_REGION;
    return 0;
}

int verb_merge(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Gate gate = {0};
    Page page;
    RunFolder folder = {.lock = -1};
    Error error;
    bool ok =
        expect_operands(arguments, 1, SIZE_MAX, &error) && page_open(arguments, stdout, &page, &error) &&
        (option_given(arguments, OPTION_OUTPUT) || FAIL(&error, "merge needs -o DIR, the folder for the result")) &&
        profile_from_option(arena, arguments, &profile, &error) &&
        gate_open(arena, arguments, &profile, &gate, &error) &&
        run_folder_open(arena, &folder, &profile, option_text(arguments, OPTION_OUTPUT), &error);
    json_t *record = ok ? merge_runs(arena, &folder, arguments->operands, &error) : NULL;
    run_folder_close(&folder);
    int status = record ? conclude(arena, arguments, &gate, folder.path, stdout, status_of(record))
                        : complain(arguments, &error);
    json_decref(record);
    gate_close(&gate);
    return status;
}
