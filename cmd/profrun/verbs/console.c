/* Messages, and what a stream can show. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/unicode.h"
#include "verbs/verb.h"

Page page_of_text(const Arguments *arguments, FILE *out)
{
    Page page = {.out = out};
    const char *when = option_text(arguments, OPTION_COLOR), *refusal = getenv("NO_COLOR"), *kind = getenv("TERM"),
               *columns = getenv("COLUMNS");
    bool suits = isatty(fileno(out)) && !(refusal && *refusal) && kind && !equal(kind, "dumb");
    page.has_color = when && !equal(when, "auto") ? equal(when, "always") : suits;
    struct winsize size;
    int64_t width;
    if (columns && parse_integer(columns, &width))
        page.width = (size_t)width;
    else if (ioctl(fileno(out), TIOCGWINSZ, &size) == 0)
        page.width = size.ws_col;
    page.width = page.width ? MAX(page.width, 20) : 0;
    return page;
}

bool page_open(const Arguments *arguments, FILE *out, Page *page, Error *error)
{
    int index = FORMAT_TEXT;
    *page = page_of_text(arguments, out);
    bool ok = option_choice(arguments, OPTION_FORMAT, options[OPTION_FORMAT].choices, &index, error);
    page->format = (Format)index;
    return ok;
}

static void print_message(const char *label, const char *message)
{
    SCRATCH(arena);
    fflush(stdout);
    fprintf(stderr, "%s %s\n", label, printable(&arena, message, "\n\t"));
}

int complain(const Arguments *arguments, const Error *error)
{
    SCRATCH(arena);
    Page page = page_of_text(arguments, stderr);
    print_message(styled(&arena, &page, RED, "profrun:"), error->message);
    return error->status ? error->status : STATUS_FAILED;
}

void warn(const Arguments *arguments, const char *message)
{
    SCRATCH(arena);
    Page page = page_of_text(arguments, stderr);
    print_message(styled(&arena, &page, YELLOW, "profrun: warning:"), message);
}

void say(const char *message)
{
    print_message("profrun:", message);
}
