#include "launch/status_line.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/unicode.h"

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"

/* A program that has turned off canonical mode is drawing the screen itself. */
static bool may_draw(struct winsize *size)
{
    const char *kind = getenv("TERM");
    struct termios mode;
    return kind && !equal(kind, "dumb") && tcgetpgrp(STDERR_FILENO) == getpgrp() &&
           tcgetattr(STDERR_FILENO, &mode) == 0 && (mode.c_lflag & ICANON) &&
           ioctl(STDERR_FILENO, TIOCGWINSZ, size) == 0 && size->ws_row > 2 && size->ws_col > 10;
}

void status_line_show(StatusLine *line, const char *text)
{
    SCRATCH(arena);
    struct winsize size;
    if (!may_draw(&size)) {
        status_line_hide(line);
        return;
    }
    Text codes = {.arena = &arena};
    /* Move the cursor down and up again, so that it is not on the last row. Then confine scrolling to the rows
     * above. */
    if (line->rows != size.ws_row)
        text_printf(&codes, "\033D\033[A" SAVE_CURSOR "\033[1;%dr" RESTORE_CURSOR, size.ws_row - 1);
    line->rows = size.ws_row;
    text_printf(&codes, SAVE_CURSOR "\033[%d;1H\033[0;2m%s\033[K" RESTORE_CURSOR, size.ws_row,
                display_head(&arena, printable(&arena, text, ""), size.ws_col - 1U));
    fputs(text_string(&codes), stderr);
}

void status_line_hide(StatusLine *line)
{
    if (line->rows)
        fprintf(stderr, SAVE_CURSOR "\033[r\033[%d;1H\033[K" RESTORE_CURSOR, line->rows);
    line->rows = 0;
}
