#include "symbols/object.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "symbols/debug_info.h"

static bool read_symbols(Arena *arena, Object *object, Elf *elf, const char *table)
{
    GElf_Shdr header;
    Elf_Scn *section = find_elf_section(elf, table, &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        bool defined = symbol.st_shndx != SHN_UNDEF;
        if (defined ? type != STT_FUNC && type != STT_GNU_IFUNC : header.sh_type != SHT_DYNSYM)
            continue;
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && *name && defined)
            PUSH(arena, object->functions,
                 (Symbol){name, symbol.st_value, symbol.st_size, trigrams_of(name), type == STT_GNU_IFUNC,
                          GELF_ST_BIND(symbol.st_info) == STB_WEAK});
        else if (name)
            PUSH(arena, object->imports, name);
    }
    return data != NULL;
}

static void read_segments(Arena *arena, Object *object)
{
    size_t size;
    const char *file = elf_rawfile(object->elf, &size);
    object->first_address = UINT64_MAX;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            object->first_address = MIN(object->first_address, segment.p_vaddr - segment.p_offset);
        if (segment.p_type == PT_INTERP && segment.p_offset < size && segment.p_filesz <= size - segment.p_offset)
            object->interpreter = copy_bytes(arena, file + segment.p_offset, segment.p_filesz);
    }
}

static void read_dynamic_section(Object *object)
{
    GElf_Shdr header;
    Elf_Scn *section = find_elf_section(object->elf, ".dynamic", &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
        if (entry.d_tag == DT_SONAME)
            object->soname = elf_strptr(object->elf, header.sh_link, entry.d_un.d_val);
        if (entry.d_tag == DT_DEBUG || (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE)))
            object->is_executable = true;
    }
}

Object *object_open(Arena *arena, const char *path, Error *error)
{
    const char *real = access(path, R_OK) == 0 ? path_real(arena, path) : NULL;
    if (!real) {
        error_set(error, STATUS_FAILED, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    Elf *elf = open_elf(real);
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || (header.e_type != ET_EXEC && header.e_type != ET_DYN)) {
        elf_end(elf);
        error_set(error, STATUS_FAILED, "%s is not an ELF program or shared library", path);
        return NULL;
    }
    Object *object = NEW(arena, Object, 1);
    *object = (Object){
        .path = real,
        .elf = elf,
        .debug_info = NEW(arena, DebugInfo, 1),
        .processor = gelf_getclass(elf) == ELFCLASS64 ? processor_for(header.e_machine) : NULL,
        .machine = header.e_machine,
        .is_executable = header.e_type == ET_EXEC,
    };
    read_segments(arena, object);
    read_dynamic_section(object);
    object->is_loader = object->soname && starts_with(object->soname, "ld-linux");
    read_symbols(arena, object, elf, ".dynsym");
    if (!read_symbols(arena, object, elf, ".symtab")) {
        const char *symbol_file = find_symbol_file(arena, real);
        object->debug_elf = symbol_file ? open_elf(symbol_file) : NULL;
        object->is_stripped = !read_symbols(arena, object, object->debug_elf, ".symtab");
    }
    GElf_Shdr section;
    object->has_debug_sections =
        find_elf_section(elf, ".debug_info", &section) || find_elf_section(object->debug_elf, ".debug_info", &section);
    return object;
}

void object_close(Object *object)
{
    debug_info_close(object->debug_info);
    elf_end(object->elf);
    elf_end(object->debug_elf);
}

DebugInfo *object_debug_info(const Object *object)
{
    if (!object->debug_info->was_opened)
        debug_info_open(object->debug_info, object->path);
    return object->debug_info;
}

bool symbol_is(const char *symbol, const char *name)
{
    const char *rest = *symbol == *name ? after(symbol, name) : NULL;
    return rest && (!*rest || *rest == '@');
}

const Symbol *object_function(const Object *object, const char *name)
{
    EACH (symbol, object->functions)
        if (symbol_is(symbol->name, name))
            return symbol;
    return NULL;
}

const Symbol *object_function_at(const Object *object, uint64_t address)
{
    EACH (symbol, object->functions)
        if (address - symbol->address < MAX(symbol->size, 1))
            return symbol;
    return NULL;
}

bool object_uses(const Object *object, const char *name)
{
    if (object->is_executable && !object->interpreter)
        return object_function(object, name) != NULL;
    return strings_contain(object->imports, name);
}

bool object_mentions(const Object *object, const char *name)
{
    return strings_contain(object->imports, name) || object_function(object, name);
}

const Elf_Data *object_section(const Object *object, const char *name, uint64_t *address)
{
    GElf_Shdr header;
    Elf_Scn *section = find_elf_section(object->elf, name, &header);
    if (section && address)
        *address = header.sh_addr;
    const Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    return data && data->d_buf ? data : NULL;
}

const unsigned char *object_code(const Object *object, uint64_t address, size_t length)
{
    size_t size;
    const char *file = elf_rawfile(object->elf, &size);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
        uint64_t inside = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) && inside < segment.p_filesz &&
            length <= segment.p_filesz - inside && segment.p_offset <= size &&
            inside + length <= size - segment.p_offset)
            return (const unsigned char *)file + segment.p_offset + inside;
    }
    return NULL;
}

const char *object_build_id(Arena *arena, const Object *object)
{
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(object->elf, &bytes);
    Text text = {.arena = arena};
    for (ssize_t i = 0; i < length; i++)
        text_printf(&text, "%02x", ((const unsigned char *)bytes)[i]);
    return text_string(&text);
}

bool is_system_path(const char *path)
{
    static const char *const folders[] = {"/lib/", "/lib32/", "/lib64/", "/libexec/"};
    const char *below = after(path, "/usr");
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (starts_with(below ? below : path, folders[i]))
            return true;
    return false;
}

bool is_preloaded_by_tools(const char *path)
{
    return starts_with(path_base(path), "libprofrun-") || starts_with(path_base(path), "vgpreload_");
}

bool object_is_system(const Object *object)
{
    return is_system_path(object->path);
}

bool is_libc(const char *path)
{
    const char *name = path_base(path);
    return starts_with(name, "libc.so") || starts_with(name, "libm.so") || starts_with(name, "ld-linux") ||
           starts_with(name, "ld-musl");
}
