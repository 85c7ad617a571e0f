/* Reads gmon.out, as sys/gmon_out.h describes it. Any bytes are safe to parse. */
#pragma once

#include "base/text.h"

typedef struct {
    uint64_t address;
    int64_t nanoseconds;
} GmonSample;

typedef struct {
    uint64_t from, to;
    int64_t count;
} GmonArc;

typedef struct {
    VECTOR(GmonSample) samples;
    VECTOR(GmonArc) arcs;
} Gmon;

/* Returns what is wrong with the data, or NULL. */
const char *gmon_parse(Arena *arena, const char *bytes, size_t length, Gmon *gmon);
