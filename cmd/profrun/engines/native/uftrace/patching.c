#include "engines/native/uftrace/patching.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "engines/native/uftrace/sessions.h"
#include "launch/workspace.h"
#include "symbols/demangle.h"

/* A patch is a call, perhaps behind endbr64. */
enum { PATCHED_LENGTH = 9 };

void add_option_for_each(Arena *arena, Strings *command, const char *option, Entries entries)
{
    EACH (entry, entries)
        EACH (symbol, entry->symbols)
            PUSH(arena, *command, format(arena, "%s=%.*s", option, (int)strcspn(*symbol, "@"), *symbol));
}

static bool write_at(int fd, const void *bytes, size_t length, size_t offset)
{
    return pwrite(fd, bytes, length, (off_t)offset) == (ssize_t)length;
}

/* Blanks all of the dynamic section but the symbol and string tables, which the loader requires. Without a hash table,
 * the loader finds none of the symbols. */
static bool blank_dynamic_section(int fd, const Object *object)
{
    GElf_Shdr header;
    GElf_Dyn entry;
    Elf_Data *data = elf_getdata(find_elf_section(object->elf, ".dynamic", &header), NULL);
    bool ok = data != NULL;
    for (int i = 0; ok && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag != DT_SYMTAB && entry.d_tag != DT_SYMENT && entry.d_tag != DT_STRTAB && entry.d_tag != DT_STRSZ)
            ok = write_at(fd, &(Elf64_Dyn){.d_tag = DT_DEBUG}, sizeof(Elf64_Dyn),
                          header.sh_offset + (size_t)i * sizeof(Elf64_Dyn));
    return ok;
}

static bool make_stand_in(const Object *object, const char *path, CodeRange shown, Error *error)
{
    GElf_Ehdr header;
    unsigned char stub[MAX_STUB_LENGTH];
    const unsigned char *start =
        gelf_getehdr(object->elf, &header) ? object_code(object, header.e_entry, sizeof stub) : NULL;
    if (!copy_file(object->path, path, error))
        return false;
    int fd = start ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    bool ok = fd >= 0 && fchmod(fd, S_IRWXU) == 0 && blank_dynamic_section(fd, object) &&
              write_at(fd, stub,
                       object->processor->write_and_exit(stub, header.e_entry, shown.start,
                                                         (uint32_t)(shown.end - shown.start)),
                       (size_t)((const char *)start - elf_rawfile(object->elf, NULL)));
    if (fd >= 0)
        close(fd);
    return ok || FAIL(error, "a copy of %s cannot be written", object->path);
}

static bool print_patched(Arena *arena, const char *uftrace, Entries entries, const char *folder, Captured *captured,
                          Error *error)
{
    Strings command = split(arena, "uftrace record --demangle=no --match=glob --no-event --no-libcall", ' ');
    command.items[0] = uftrace;
    add_option_for_each(arena, &command, "--patch", entries);
    PUSH(arena, command, "./stand-in");
    return process_capture(arena, (Spawn){.argv = as_argv(arena, command), .cwd = folder}, false, captured, error);
}

static bool find_unpatchable(const Job *job, const char *uftrace, Entries entries, Entries *unpatchable, Error *error)
{
    SCRATCH(arena);
    const Object *object = job->program->executable;
    if (!object->processor)
        return FAIL(error, "profrun can check that only on x86-64");
    CodeRange shown = {UINT64_MAX, 0};
    EACH (entry, entries)
        shown = (CodeRange){MIN(shown.start, entry->address),
                            MAX(shown.end, entry->address + MIN(entry->size, PATCHED_LENGTH))};
    Workspace workspace;
    Captured captured;
    bool ok = workspace_create(&arena, remove_trace_buffers, &workspace, error) &&
              make_stand_in(object, path_join(&arena, workspace.path, "stand-in"), shown, error) &&
              print_patched(&arena, uftrace, entries, workspace.path, &captured, error);
    workspace_remove(&workspace);
    const unsigned char *original = object_code(object, shown.start, shown.end - shown.start);
    if (!ok)
        return false;
    if (!original || captured.output_length != shown.end - shown.start)
        return FAIL(error, "uftrace did not run a copy of the program under TMPDIR: %s",
                    trimmed(&arena, last_lines(&arena, captured.errors)));
    EACH (entry, entries) {
        size_t offset = entry->address - shown.start;
        if (memcmp(original + offset, captured.output + offset, MIN(entry->size, PATCHED_LENGTH)) == 0)
            PUSH(job->arena, *unpatchable, *entry);
    }
    return true;
}

/* Nothing calls a cold half, so it needs no patch. */
static bool needs_patch(const Job *job, const Entry *entry)
{
    return entry->object == job->program->executable && entry->symbols.count && !is_cold_half(entry->symbols.items[0]);
}

static bool loses_all(const Job *job, const Target *target, Entries unpatchable)
{
    EACH (entry, target->functions)
        if (entry->object != job->program->executable || (needs_patch(job, entry) && !entries_hold(unpatchable, entry)))
            return false;
    return target->kind == REGION_FUNCTIONS ? target->region->optional != YES : job->profile->inner == NO;
}

bool check_patches(const Job *job, Plan *plan, Entries wanted, Error *error)
{
    Arena *arena = job->arena;
    Entries unpatchable = {0};
    Strings names = {0};
    KEEP_THOSE(wanted, entry, needs_patch(job, entry));
    if (wanted.count && !find_unpatchable(job, plan->command.items[0], wanted, &unpatchable, error))
        WARN(arena, plan->caveats, NOTE_ENGINE,
             "it is not known whether uftrace can patch the regions' functions, so calls may be missing: %s",
             error->message);
    EACH (entry, unpatchable)
        PUSH(arena, names, format(arena, "'%s'", entry->name));
    if (!names.count)
        return true;
    static const char remedy[] =
        "build with -fpatchable-function-entry=5, which costs nothing until it is patched, or with -pg";
    plan->shortfall = format(arena,
                             "uftrace cannot patch %s: a function that is very short, or that jumps in or to its first "
                             "bytes, has no room for a call",
                             join_some(arena, names, 3));
    EACH (target, job->targets->regions)
        if (!target->whole_object && loses_all(job, target, unpatchable))
            return FAIL(error, "%s\n  %s", plan->shortfall, remedy);
    WARN(arena, plan->caveats, LOST_CALLS, "%s. Those calls are not seen; %s", plan->shortfall, remedy);
    return true;
}
