/* The functions that allocate and free, in C, C++ and Rust, and in jemalloc, mimalloc, TCMalloc and TBB. */
#pragma once

#include "profgrind/exchange.h"
#include "symbols/object.h"
#include "symbols/source_frame.h"

typedef struct {
    uint64_t address;
    PlanAllocator shape;
} Allocator;
typedef VECTOR(Allocator) Allocators;

Allocators allocators_of(Arena *arena, const Object *object);
/* Whether it is operator new or new[]: plain, aligned or nothrow. One with other arguments is the user's own. */
bool is_operator_new(const char *symbol);

/* `name` is demangled. */
bool is_rust_allocator(const char *name);
/* Whether the frame is that of a Rust allocator, or was inlined into one. */
bool is_in_rust_allocator_frame(const SourceFrame *frame);
/* Whether the object has a #[global_allocator] that is not known to call malloc. */
bool has_own_rust_allocator(const Object *object);
