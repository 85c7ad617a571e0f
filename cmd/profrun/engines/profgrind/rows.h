/* Turns the tool's rows, which know only addresses, into the cost model, with names, lines and source frames. */
#pragma once

#include "engines/profgrind/plan_file.h"

/* What all of a run's processes share. Set the first, and zero the rest. */
typedef struct {
    const PlanFile *plan_file;
    Arena arena;
    VECTOR(Table) symbols; /* for each object, by address */
} Naming;

/* The places and contexts that one process has defined. A zeroed one has none. */
typedef struct {
    Arena arena;
    VECTOR(struct Place) places;
    VECTOR(struct PlacedSite) sites;
    VECTOR(struct Context) contexts;
} Definitions;

/* Each returns false if its entry refers to something that is not defined. */
bool rows_define_place(Naming *naming, Definitions *definitions, const PlaceEntry *entry);
bool rows_define_context(Naming *naming, Definitions *definitions, const ContextEntry *entry);
bool rows_are_defined(const Definitions *definitions, const RowEntry *row);

/* The name of the function that begins at that address. */
Name rows_function_name(Naming *naming, uint32_t object, uint64_t address);

uint32_t rows_thread(const Definitions *definitions, const RowEntry *row);
void rows_add(const Job *job, const Definitions *definitions, const RowEntry *row, Tally *tally);
/* A region's costs list its callers, with no cost of their own. Their names get a suffix, to keep them apart from the
 * same functions inside the region. This removes the suffix wherever the name is unique without it. Nothing may be
 * added to the costs afterwards. */
void rows_tidy(Costs *costs);
