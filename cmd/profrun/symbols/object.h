/* One ELF file, with its separate debug file if it has one. Addresses are as linked. Symbols' names point into the
 * mapped file, so they last until it is closed. libelf and libdw are not safe for threads, so another thread opens the
 * file for itself. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "symbols/elf_file.h"
#include "symbols/processor.h"

typedef struct {
    const char *name; /* as in the table, perhaps with @VERSION */
    uint64_t address, size;
    uint64_t trigrams; /* of the name */
    bool is_ifunc, is_weak;
} Symbol;

typedef struct DebugInfo DebugInfo;

typedef struct {
    const char *path; /* with links resolved */
    const char *interpreter;
    const char *soname;
    Elf *elf, *debug_elf;
    DebugInfo *debug_info; /* use object_debug_info, which opens it */
    const Processor *processor;
    uint64_t first_address;
    unsigned machine; /* ELF's number for its processor */
    bool is_executable, is_stripped, has_debug_sections;
    bool is_loader; /* it is only the dynamic loader; false for musl's, which is also its libc */
    VECTOR(Symbol) functions;
    Strings imports;
} Object;

Object *object_open(Arena *arena, const char *path, Error *error);
void object_close(Object *object);
/* Opens the debug information on first use. object_close closes it. */
DebugInfo *object_debug_info(const Object *object);

/* Whether a symbol has this name, with or without a version. */
bool symbol_is(const char *symbol, const char *name);
const Symbol *object_function(const Object *object, const char *name);
/* The function that holds an address, or NULL. */
const Symbol *object_function_at(const Object *object, uint64_t address);
/* Whether it imports the function, or, being linked statically, holds it. */
bool object_uses(const Object *object, const char *name);
/* Whether it imports the function, or holds it. */
bool object_mentions(const Object *object, const char *name);
/* NULL if there is no such section. `address` may be NULL. */
const Elf_Data *object_section(const Object *object, const char *name, uint64_t *address);
/* The code at an address, or NULL if those bytes are not all code. */
const unsigned char *object_code(const Object *object, uint64_t address, size_t length);
/* In hexadecimal; "" if it has none. */
const char *object_build_id(Arena *arena, const Object *object);
/* Whether the file is in a system library folder, such as /usr/lib, and so is not from the user's build. */
bool object_is_system(const Object *object);
bool is_system_path(const char *path);
/* Whether it is glibc's or musl's shared library, or a loader. */
bool is_libc(const char *path);
/* Whether profrun or valgrind has loaded it into the program. */
bool is_preloaded_by_tools(const char *path);
