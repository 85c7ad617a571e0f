#include "symbols/program.h"

#include <unistd.h>

#include "base/files.h"
#include "base/process.h"

static Object *find_loaded(const Program *program, const char *real_path)
{
    EACH (object, program->objects)
        if (real_path && equal((*object)->path, real_path))
            return *object;
    return NULL;
}

static Object *add_file(Arena *arena, Program *program, const char *path, Error *error)
{
    Object *object = find_loaded(program, path_real(arena, path));
    if (!object && (object = object_open(arena, path, error)))
        PUSH(arena, program->objects, object);
    return object;
}

static const char *loader_for(Arena *arena, const Object *object)
{
    if (object->is_executable)
        return object->interpreter;
    Error ignored;
    Object *self = object_open(arena, "/proc/self/exe", &ignored);
    if (!self)
        return NULL;
    object_close(self);
    return self->interpreter;
}

/* A program for another processor runs only under an emulated valgrind, so its loader cannot be run to list its
 * libraries. */
static bool is_for_this_processor(const Object *object)
{
#ifdef __aarch64__
    return object->machine != EM_X86_64;
#else
    return object->machine != EM_AARCH64;
#endif
}

static const char *const processor_folders[] = {"glibc-hwcaps", "x86-64-v2", "x86-64-v3", "x86-64-v4", "tls",
                                                "haswell",      "xeon_phi",  "avx512_1",  "x86_64"};

static bool is_processor_folder(const char *name)
{
    return strings_contain((Strings){(const char **)processor_folders, COUNT_OF(processor_folders), 0}, name);
}

/* The loader chooses among a library's variants by the processor's features, and valgrind's emulated processor differs
 * from the real one. So all the variants are added. */
static void add_variants(Arena *arena, Program *program, const char *folder, const char *name, int depth)
{
    enum { MAX_DEPTH = 4 };
    Error ignored;
    const char *path = path_join(arena, folder, name);
    if (is_file(path))
        add_file(arena, program, path, &ignored);
    for (size_t i = 0; depth < MAX_DEPTH && i < COUNT_OF(processor_folders); i++) {
        const char *below = path_join(arena, folder, processor_folders[i]);
        if (is_folder(below))
            add_variants(arena, program, below, name, depth + 1);
    }
}

/* The loader lists the libraries itself, so rpath, the cache and LD_LIBRARY_PATH all count as they will in the run. It
 * runs none of their code. Returns the loader's message if it failed, or NULL. */
static const char *add_libraries(Arena *arena, Program *program, const Object *object)
{
    const char *loader = loader_for(arena, object), *output;
    if (!loader || !is_for_this_processor(object))
        return NULL;
    const char *argv[] = {loader, "--list", object->path, NULL};
    if (!process_output(arena, argv, program->environment, program->cwd, &output))
        return *output ? trimmed(arena, output) : format(arena, "its loader, %s, does not run", loader);

    Error ignored;
    Strings lines = split(arena, output, '\n');
    EACH (line, lines) {
        const char *arrow = strstr(*line, " => "), *end = strrchr(*line, '(');
        const char *start = arrow ? arrow + strlen(" => ") : *line + strspn(*line, "\t ");
        if (!end || end <= start + 1)
            continue;
        const char *path = copy_bytes(arena, start, (size_t)(end - 1 - start));
        path = program->cwd ? path_join(arena, program->cwd, path) : path;
        add_file(arena, program, path, &ignored);
        const char *folder = path_folder(arena, path);
        while (is_processor_folder(path_base(folder)))
            folder = path_folder(arena, folder);
        add_variants(arena, program, folder, path_base(path), 0);
    }
    Object *loader_object = add_file(arena, program, loader, &ignored);
    if (loader_object)
        loader_object->is_loader = !object_function(loader_object, "__libc_start_main");
    return NULL;
}

bool program_open(Arena *arena, Program *program, Error *error)
{
    if (access(program->path, R_OK) == 0 && !is_elf_file(program->path))
        return true;
    program->executable = add_file(arena, program, program->path, error);
    if (!program->executable)
        return FAIL_WITH(error, STATUS_CANNOT_RUN, "%s", error->message);
    const char *problem = add_libraries(arena, program, program->executable);
    program->linked_count = program->objects.count;
    return !problem || !program->executable->is_executable ||
           FAIL_WITH(error, STATUS_NOT_FOUND, "%s cannot be loaded: %s", program->name, problem);
}

static bool is_called(const char *file, const char *name)
{
    const char *rest = file ? after(path_base(file), name) : NULL;
    return rest && (!*rest || *rest == '.');
}

Object *program_add_object(Arena *arena, Program *program, const char *name, Error *error)
{
    if (!is_file(name) && !strchr(name, '/'))
        EACH (object, program->objects)
            if (is_called((*object)->path, name) || is_called((*object)->soname, name))
                return *object;
    size_t known = program->objects.count;
    Object *object = add_file(arena, program, name, error);
    if (object && program->objects.count > known)
        add_libraries(arena, program, object);
    return object;
}

void program_close(Program *program)
{
    EACH (object, program->objects)
        object_close(*object);
    program->objects.count = 0;
}

bool program_links(const Program *program, const Object *object)
{
    for (size_t i = 0; i < program->linked_count; i++)
        if (program->objects.items[i] == object)
            return true;
    return false;
}

static bool is_users_own(const Object *object)
{
    return object->is_executable || !object_is_system(object);
}

const Object *program_user_of(const Program *program, const char *function)
{
    EACH (object, program->objects)
        if (is_users_own(*object) && object_uses(*object, function))
            return *object;
    return NULL;
}

const Object *program_holder_of(const Program *program, const char *function)
{
    EACH (object, program->objects)
        if (is_users_own(*object) && object_mentions(*object, function))
            return *object;
    return NULL;
}

bool program_has_markers(const Program *program)
{
    EACH (item, program->objects) {
        const Object *object = *item;
        bool is_library = object->soname && starts_with(object->soname, "libprofrun.so");
        if (!is_library && object_section(object, ".note.profrun.markers", NULL))
            return true;
        if (strings_contain(object->imports, "profrun_begin") || strings_contain(object->imports, "callgrind_start"))
            return program_has_marker_library(program);
    }
    return false;
}

bool program_has_marker_library(const Program *program)
{
    EACH (object, program->objects)
        if (object_section(*object, ".note.profrun", NULL))
            return true;
    return false;
}

/* The number of a callgrind client request has the bytes 'C', 'T', 0 and an index. The compiler puts it in .text or in
 * .rodata. */
static unsigned request_numbers_in(const Elf_Data *data)
{
    unsigned found = 0;
    if (!data || data->d_size < 4)
        return 0;
    const unsigned char *end = (const unsigned char *)data->d_buf + data->d_size;
    for (const unsigned char *next = (const unsigned char *)data->d_buf + 1;
         (next = memmem(next, (size_t)(end - next), "\0TC", 3)); next++)
        if (next[-1] >= 1 && next[-1] <= 5)
            found |= 1U << next[-1];
    return found;
}

unsigned program_macros(const Program *program)
{
    unsigned found = 0;
    EACH (item, program->objects) {
        const Object *object = *item;
        const Elf_Data *code = is_users_own(object) && object->processor ? object_section(object, ".text", NULL) : NULL;
        const Code *request = code ? &object->processor->client_request : NULL;
        if (!request || !memmem(code->d_buf, code->d_size, request->bytes, request->length))
            continue;
        found |= request_numbers_in(code) | request_numbers_in(object_section(object, ".rodata", NULL));
    }
    return found;
}
