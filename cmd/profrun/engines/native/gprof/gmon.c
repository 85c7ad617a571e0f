#include "engines/native/gprof/gmon.h"

#include <sys/gmon_out.h>

static const char cut_short[] = "it is cut short";

typedef struct {
    const char *next;
    size_t left;
} Input;

static const char *take(Input *input, size_t length)
{
    if (length > input->left)
        return NULL;
    input->next += length;
    input->left -= length;
    return input->next - length;
}

/* The fields are arrays of bytes, in this machine's order. */
#define FIELD(type, field) (*(type *)memcpy(&(type){0}, (field), sizeof(type)))

static const char *read_histogram(Arena *arena, Input *input, Gmon *gmon)
{
    const struct gmon_hist_hdr *header = (const void *)take(input, sizeof *header);
    if (!header)
        return cut_short;
    uintptr_t low = FIELD(uintptr_t, header->low_pc), high = FIELD(uintptr_t, header->high_pc);
    uint32_t bins = FIELD(uint32_t, header->hist_size), rate = FIELD(uint32_t, header->prof_rate);
    const char *counts = take(input, (size_t)bins * sizeof(uint16_t));
    if (!counts)
        return cut_short;
    if (high < low || rate == 0)
        return "its histogram has an invalid address range or sampling rate";
    for (uint32_t bin = 0; bin < bins; bin++) {
        uint16_t ticks = FIELD(uint16_t, counts + bin * sizeof ticks);
        if (ticks)
            PUSH(arena, gmon->samples,
                 (GmonSample){low + (uint64_t)((long double)(high - low) * (bin + 0.5L) / bins),
                              ticks * INT64_C(1000000000) / rate});
    }
    return NULL;
}

static const char *read_arc(Arena *arena, Input *input, Gmon *gmon)
{
    const struct gmon_cg_arc_record *arc = (const void *)take(input, sizeof *arc);
    if (!arc)
        return cut_short;
    PUSH(arena, gmon->arcs,
         (GmonArc){FIELD(uintptr_t, arc->from_pc), FIELD(uintptr_t, arc->self_pc), FIELD(uint32_t, arc->count)});
    return NULL;
}

const char *gmon_parse(Arena *arena, const char *bytes, size_t length, Gmon *gmon)
{
    Input input = {bytes, length};
    *gmon = (Gmon){0};
    const struct gmon_hdr *header = (const void *)take(&input, sizeof *header);
    if (!header || memcmp(header->cookie, GMON_MAGIC, sizeof header->cookie) != 0)
        return header ? "it is not a gmon.out file" : cut_short;
    if (FIELD(uint32_t, header->version) != GMON_VERSION)
        return "its version is not one that profrun reads";
    const char *problem = NULL;
    for (const char *tag; !problem && (tag = take(&input, 1));) {
        if (*tag != GMON_TAG_TIME_HIST && *tag != GMON_TAG_CG_ARC)
            return "it has a record of an unknown kind";
        problem = *tag == GMON_TAG_TIME_HIST ? read_histogram(arena, &input, gmon) : read_arc(arena, &input, gmon);
    }
    return problem;
}
