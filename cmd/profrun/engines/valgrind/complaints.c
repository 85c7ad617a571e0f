#include "engines/valgrind/complaints.h"

#include "base/intern.h"
#include "profgrind/exchange.h"
#include "symbols/debug_info.h"
#include "symbols/object.h"

typedef enum { WARNING, FAILURE, VAGUE_FAILURE } Severity;

static const char failed_check[] = "valgrind failed one of its own checks";
static const char string_in_supplement[] = "### unhandled dwarf2 abbrev form code 0x1d";

/* A NULL meaning is for unreadable debug information, whose cause depends on the file. */
static const struct {
    const char *pattern, *meaning;
    Severity severity;
} signs[] = {
    {"### unhandled dwarf2 abbrev form code*", NULL, WARNING},
    {"get_Form_contents: unhandled *", NULL, WARNING},
    {"WARNING: Serious error when reading debug info*", NULL, WARNING},
    {"Valgrind: debuginfo reader: Possibly corrupted*", NULL, FAILURE},
    {"valgrind: Unrecognised instruction*",
     "the program ran an instruction that valgrind does not support, such as AVX-512; build it without -march=native, "
     "or with -mno-avx512f",
     WARNING},
    {"Stack overflow in thread #1:*",
     "the main thread overflowed its stack; if it needs more, raise `ulimit -s` before profrun starts, since valgrind "
     "ignores a limit that the program raises, or set `valgrind: {args: [--main-stacksize=BYTES]}`",
     WARNING},
    {"Error: can not open cache simulation output file*",
     "callgrind could not write its output: the disk under TMPDIR is full, or the program changed its user or root "
     "folder",
     FAILURE},
    {"error: can't open DHAT output file*",
     "DHAT could not write its output: the disk under TMPDIR is full, or the program changed its user or root folder",
     FAILURE},
    {"cannot create shared_mem file*",
     "valgrind could not write in the temporary folder: the disk under TMPDIR is full, or the program changed its user "
     "or root folder",
     FAILURE},
    {"error writing * bytes to shared mem*",
     "valgrind could not write in the temporary folder: the disk under TMPDIR is full", FAILURE},
    {"Max number of threads is too low*",
     "the program has more threads than valgrind allows, which is 500 unless `valgrind: {args: [--max-threads=N]}` "
     "gives a higher N",
     FAILURE},
    {"Valgrind's memory management: out of memory*", "valgrind ran out of memory", FAILURE},
    {"Callgrind: *post_signal): Assertion '*",
     "callgrind failed, because instrumentation was switched inside a signal handler; it must be on from the start, "
     "and stay on",
     FAILURE},
    {"Callgrind: *): Assertion '*", failed_check, VAGUE_FAILURE},
    {"profgrind: *): Assertion '*", failed_check, VAGUE_FAILURE},
    {"profgrind: the 'impossible' happened*", failed_check, VAGUE_FAILURE},
    {"DHAT: *): Assertion '*", failed_check, VAGUE_FAILURE},
    {"valgrind: *): Assertion '*", failed_check, VAGUE_FAILURE},
    {"Callgrind: the 'impossible' happened*", failed_check, VAGUE_FAILURE},
    {"valgrind: the 'impossible' happened*", failed_check, VAGUE_FAILURE},
    {"vex: the `impossible' happened*", failed_check, VAGUE_FAILURE},
};

static DwarfKind dwarf_kind_of(const char *path)
{
    DebugInfo info = {0};
    debug_info_open(&info, path);
    DwarfKind kind = debug_info_kind(&info);
    debug_info_close(&info);
    return kind;
}

/* A newer valgrind reads a file's lines long after it has named the file, so any file named so far may be the cause.
 * Returns whether any has been through `dwz -5`. */
static bool warn_of_supplements(Complaints *complaints)
{
    for (; complaints->examined < complaints->own_objects.count; complaints->examined++) {
        const char *path = complaints->own_objects.items[complaints->examined];
        DwarfKind kind = dwarf_kind_of(path);
        complaints->has_supplement |= kind == DWARF_5_SUPPLEMENTED || kind == DWARF_5_SUPPLEMENTED_SINGLE;
        if (kind == DWARF_5_SUPPLEMENTED)
            WARN(complaints->arena, complaints->caveats, NOTE_DEBUG_INFO,
                 "valgrind cannot read what `dwz -5` writes, so the report lacks some files and lines of %s, "
                 "though its totals are right; run dwz without -5",
                 path);
    }
    return complaints->has_supplement;
}

static const char *explain_debug_information(Arena *arena, const char *path)
{
    DwarfKind kind = path ? dwarf_kind_of(path) : DWARF_OTHER;
    path = path ? path : "a file";
    if (kind == DWARF_5_SPLIT)
        return format(arena,
                      "this valgrind cannot read the split DWARF 5 of %s; build with -gdwarf-4 or without "
                      "-gsplit-dwarf, or use a newer valgrind",
                      path);
    if (kind == DWARF_5_FROM_CLANG)
        return format(arena,
                      "this valgrind cannot read the DWARF 5 that clang writes, in %s; build with -gdwarf-4, or use a "
                      "newer valgrind",
                      path);
    return format(arena,
                  "valgrind could not read some debug information of %s, so names or lines may be missing; use a newer "
                  "valgrind",
                  path);
}

/* Names the system call that valgrind has refused, or returns NULL. Such a call fails, and a program with a fallback
 * goes on. */
static const char *refused_call(Arena *arena, const char *message)
{
    if (glob_match("WARNING: unhandled *-linux syscall: *", message))
        return format(arena, "system call %s", strrchr(message, ' ') + 1);
    if (starts_with(message, "Warning: unimplemented fcntl command: "))
        return format(arena, "fcntl command %s", strrchr(message, ' ') + 1);
    return NULL;
}

void complaints_read(Complaints *complaints, const char *message)
{
    Arena *arena = complaints->arena;
    message += strspn(message, " ");
    if (equal(message, string_in_supplement) && warn_of_supplements(complaints))
        return;
    if (starts_with(message, PROFGRIND_GIVES_UP) && !complaints->failure)
        complaints->failure = copy(arena, message);
    const char *call = refused_call(arena, message);
    if (call)
        WARN(arena, complaints->caveats, NOTE_ENGINE,
             "this valgrind does not know %s and refused it, so the program may have taken another "
             "path than it does by itself; use a newer valgrind",
             call);
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!glob_match(signs[i].pattern, message))
            continue;
        if (!signs[i].meaning && !complaints->debug_problem)
            complaints->debug_problem = explain_debug_information(arena, complaints->object);
        const char *meaning = signs[i].meaning ? signs[i].meaning : complaints->debug_problem;
        if (signs[i].severity == WARNING) {
            WARN(arena, complaints->caveats, signs[i].meaning ? NOTE_ENDING : NOTE_DEBUG_INFO, "%s", meaning);
        } else if (!complaints->failure || complaints->is_failure_vague) {
            complaints->failure = meaning;
            complaints->is_failure_vague = signs[i].severity == VAGUE_FAILURE;
        }
        return;
    }
}

void complaints_note_object(Complaints *complaints, const char *path)
{
    complaints->object = intern(path);
    complaints->debug_problem = NULL;
    if (!is_system_path(path))
        strings_add_once(complaints->arena, &complaints->own_objects, complaints->object);
}
