#include "symbols/elf_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"

Elf *open_elf(const char *path)
{
    elf_version(EV_CURRENT);
    int fd = is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

bool is_elf_file(const char *path)
{
    Elf *elf = open_elf(path);
    elf_end(elf);
    return elf != NULL;
}

Elf_Scn *find_elf_section(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *found = gelf_getshdr(section, header) ? elf_strptr(elf, names, header->sh_name) : NULL;
        if (found && equal(found, name) && header->sh_type != SHT_NOBITS)
            return section;
    }
    return NULL;
}

Bytes unpacked_section(Elf *elf, const char *name)
{
    SCRATCH(arena);
    GElf_Shdr header;
    Elf_Scn *section = find_elf_section(elf, name, &header);
    if (section && (header.sh_flags & SHF_COMPRESSED) && elf_compress(section, 0, 0) < 0)
        return (Bytes){0};
    /* GNU's older compression renames .debug_* to .zdebug_*. The call fails harmlessly if libdw has already
     * decompressed the section. */
    if (!section && (section = find_elf_section(elf, format(&arena, ".z%s", name + 1), &header)))
        elf_compress_gnu(section, 0, 0);
    const Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    return data && data->d_buf ? (Bytes){data->d_buf, data->d_size} : (Bytes){0};
}

CodeRange elf_code_range(Elf *elf)
{
    CodeRange code = {UINT64_MAX, 0};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
            code = (CodeRange){MIN(code.start, header.sh_addr), MAX(code.end, header.sh_addr + header.sh_size)};
    return code;
}
