#include "launch/rank.h"

static int64_t first_number(const char *const *names, size_t count, int64_t otherwise)
{
    int64_t number;
    for (size_t i = 0; i < count; i++) {
        const char *value = getenv(names[i]);
        if (value && parse_integer(value, &number))
            return number;
    }
    return otherwise;
}

Rank rank_from_environment(Arena *arena)
{
    static const char *const ranks[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"};
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"};
    /* A Slurm batch script has SLURM_PROCID too, but only a step that srun starts is a rank. The script's own step has
     * no ID, or a negative one, which older versions of Slurm print as unsigned. */
    const char *kind = getenv("ENVIRONMENT"), *slurm_job = getenv("SLURM_JOB_ID"),
               *slurm_step = getenv("SLURM_STEP_ID");
    long long step = slurm_step ? strtoll(slurm_step, NULL, 10) : 0;
    bool is_batch_script = slurm_step ? step < 0 || step > INT32_MAX : kind && equal(kind, "BATCH");
    size_t trusted = is_batch_script ? COUNT_OF(ranks) - 1 : COUNT_OF(ranks);
    Rank rank = {first_number(ranks, trusted, -1), first_number(sizes, COUNT_OF(sizes), 0), getenv("PMIX_NAMESPACE")};
    if (!rank.job && slurm_job)
        rank.job = format(arena, "%s.%s", slurm_job, slurm_step ? slurm_step : "0");
    return rank;
}
