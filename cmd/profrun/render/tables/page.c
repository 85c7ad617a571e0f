#include "render/tables/page.h"

#include "base/unicode.h"

void page_heading(const Page *page, const char *text)
{
    if (page->format->heading)
        page->format->heading(page, text);
}

void page_note(const Page *page, const char *text)
{
    if (page->format->note)
        page->format->note(page, text);
}

void page_blank_line(const Page *page)
{
    if (page->format->blank_line)
        page->format->blank_line(page);
}

void page_grid(const Page *page, const Grid *grid)
{
    page->format->grid(page, grid);
}

const char *styled(Arena *arena, const Page *page, const char *color, const char *text)
{
    text = printable(arena, text, "");
    return page->has_color && color ? format(arena, "\033[%sm%s\033[0m", color, text) : text;
}
