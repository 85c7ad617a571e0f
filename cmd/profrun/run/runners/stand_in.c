#include "run/runners/stand_in.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"

#define NOTES_VARIABLE "PROFRUN_STAND_IN"

/* Paths under /proc are used because they contain no space, wherever profrun and TMPDIR are. */
bool stand_in_open(Arena *arena, StandIn *stand_in, Error *error)
{
    int notes = memfd_create("tests", MFD_CLOEXEC);
    *stand_in = (StandIn){notes, format(arena, "/proc/%d/exe " STAND_IN_OPTION, getpid()),
                          format(arena, NOTES_VARIABLE "=/proc/%d/fd/%d", getpid(), notes)};
    return notes >= 0 || FAIL(error, "cannot make a file for the runner's tests: %s", strerror(errno));
}

static void add_word(Text *note, char kind, const char *word)
{
    text_add_char(note, kind);
    text_add_bytes(note, word, strlen(word) + 1);
}

/* A note is a series of NUL-terminated words. The first byte of each says whether it is the folder, an argument or a
 * variable. */
bool stand_in_note(Strings command, Error *error)
{
    SCRATCH(arena);
    Text note = {.arena = &arena};
    add_word(&note, 'f', path_absolute(&arena, "."));
    EACH (word, command)
        add_word(&note, 'a', *word);
    for (char **variable = environ; *variable; variable++)
        add_word(&note, 'v', *variable);
    const char *path = getenv(NOTES_VARIABLE);
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    bool ok = fd >= 0 && write(fd, note.data, note.length) == (ssize_t)note.length;
    if (fd >= 0)
        close(fd);
    return ok || FAIL(error, STAND_IN_OPTION " is only for a runner that profrun has started");
}

static bool is_of_runner(Arena *arena, const char *variable, Strings given, Strings always)
{
    size_t length = strcspn(variable, "=");
    const char *name = copy_bytes(arena, variable, length);
    if (!variable[length] || strings_contain(given, variable) || equal(name, "PWD") || equal(name, "_"))
        return false;
    EACH (pattern, always)
        if (glob_match(*pattern, name))
            return true;
    return !equal_or_null(getenv(name), variable + length + 1);
}

void stand_in_close(Arena *arena, StandIn *stand_in, Strings given, Strings always, RunnerListing *listing)
{
    Text notes = {0};
    Error ignored;
    read_file(arena, strchr(stand_in->setting, '=') + 1, SIZE_MAX - 1, &notes, &ignored);
    close(stand_in->notes);
    for (const char *word = notes.data; notes.length && word < notes.data + notes.length; word += strlen(word) + 1) {
        if (*word == 'f')
            PUSH(arena, listing->tests, (RunnerTest){.cwd = path_normal(arena, word + 1)});
        RunnerTest *test = AT(listing->tests, listing->tests.count - 1);
        if (*word == 'a')
            PUSH(arena, test->command, word + 1);
        if (*word == 'v' && is_of_runner(arena, word + 1, given, always))
            PUSH(arena, test->env, word + 1);
    }
}
