/* Reads an executable's sleds, which are the places that XRay can patch, and writes what profrun's handler must know of
 * them. After the run, turns what the handler found into warnings. */
#pragma once

#include "engines/native/tracing.h"
#include "engines/native/xray/handler_setup.h"

/* An entry of the section xray_instr_map. */
typedef struct {
    int64_t address, function;
    uint8_t kind, always, version, padding[13];
} Sled;
typedef VECTOR(Sled) Sleds;

Sleds read_sleds(Arena *arena, const Object *object);
/* Adds the functions to `tracing`. */
XRaySetup *xray_make_setup(Tracing *tracing, size_t *size);
/* `setup` is as the program left it. */
void xray_warn_of_unseen_ends(const Tracing *tracing, const XRaySetup *setup, Caveats *caveats);
