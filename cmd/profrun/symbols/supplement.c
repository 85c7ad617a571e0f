#include "symbols/supplement.h"

#include <elfutils/libdwelf.h>

#include "base/files.h"
#include "symbols/elf_file.h"

typedef struct {
    const char *name;
    Bytes identity; /* a build ID or a checksum */
} Link;

/* Both files have this section. In the supplement, the name is empty. */
static Link read_debug_sup(Elf *elf)
{
    ByteReader reader = bytes_from(unpacked_section(elf, ".debug_sup"), 0);
    bytes_take(&reader, 3); /* the version, and whether this is the supplement */
    const char *name = bytes_string(&reader);
    ByteReader checksum = bytes_take(&reader, bytes_uleb128(&reader));
    return reader.has_failed ? (Link){0} : (Link){name, {checksum.next, (size_t)(checksum.end - checksum.next)}};
}

static Link read_altlink(Dwarf *dwarf)
{
    const char *name;
    const void *build_id;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &build_id);
    return size > 0 ? (Link){name, {build_id, (size_t)size}} : (Link){0};
}

static bool is_linked(Link link, Elf *elf)
{
    const void *build_id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &build_id);
    Bytes identity = size > 0 ? (Bytes){build_id, (size_t)size} : read_debug_sup(elf).identity;
    return identity.start && identity.size == link.identity.size &&
           memcmp(identity.start, link.identity.start, identity.size) == 0;
}

Supplement supplement_attach(Arena *arena, Dwarf *dwarf, const char *path)
{
    Link standard = read_debug_sup(dwarf_getelf(dwarf)), link = standard.name ? standard : read_altlink(dwarf);
    if (!link.name || !*link.name)
        return (Supplement){0};
    const char *real = path_real(arena, path),
               *named = path_join(arena, path_folder(arena, real ? real : path), link.name);
    Supplement supplement = {.is_of_dwarf_5 = standard.name != NULL, .elf = open_elf(named)};
    if (supplement.elf && is_linked(link, supplement.elf))
        supplement.dwarf = dwarf_begin_elf(supplement.elf, DWARF_C_READ, NULL);
    if (supplement.dwarf)
        dwarf_setalt(dwarf, supplement.dwarf);
    /* libdw also looks among the system's debug files, by the build ID. */
    Dwarf *attached = dwarf_getalt(dwarf);
    if (!attached || !is_linked(link, dwarf_getelf(attached)))
        supplement.missing = named;
    return supplement;
}

void supplement_close(Supplement *supplement)
{
    dwarf_end(supplement->dwarf);
    elf_end(supplement->elf);
}
