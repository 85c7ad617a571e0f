#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/unicode.h"
#include "render/shorten.h"
#include "render/tables/formats.h"

static const char *color_choice;

void console_set_color(const char *when)
{
    color_choice = when;
}

static bool has_color(FILE *out)
{
    if (color_choice && !equal(color_choice, "auto"))
        return equal(color_choice, "always");
    const char *refusal = getenv("NO_COLOR"), *kind = getenv("TERM");
    return isatty(fileno(out)) && !(refusal && *refusal) && kind && !equal(kind, "dumb");
}

Page page_for(FILE *out, const TableFormat *format)
{
    Page page = {.out = out, .format = format, .has_color = has_color(out)};
    const char *columns = getenv("COLUMNS");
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
    SCRATCH(arena);
    size_t index = 0;
    bool ok = option_choice(arguments, OPTION_FORMAT, table_format_names(&arena), &index, error);
    *page = page_for(out, table_formats[index]);
    return ok;
}

static void print_message(const char *color, const char *label, const char *message)
{
    SCRATCH(arena);
    Page page = {.has_color = has_color(stderr)};
    fflush(stdout);
    fprintf(stderr, "%s %s\n", styled(&arena, &page, color, label), printable(&arena, message, "\n\t"));
}

int complain(const Error *error)
{
    SCRATCH(arena);
    print_message(RED, "profrun:", abridged(&arena, printable(&arena, error->message, "\n\t")));
    return error->status ? error->status : STATUS_FAILED;
}

void warn(const char *message)
{
    SCRATCH(arena);
    print_message(YELLOW, "profrun: warning:", abridged(&arena, printable(&arena, message, "\n\t")));
}

void warn_of_each(Strings messages)
{
    EACH (message, messages)
        warn(*message);
}

void say(const char *message)
{
    print_message(NULL, "profrun:", message);
}
