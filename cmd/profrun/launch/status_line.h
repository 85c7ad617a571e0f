/* A line of status at the foot of the terminal. The program's output scrolls above it, untouched. */
#pragma once

typedef struct {
    int rows; /* of the terminal when the line was set aside; 0 while there is none */
} StatusLine;

/* Does nothing unless standard error is a terminal that profrun may draw on. */
void status_line_show(StatusLine *line, const char *text);
void status_line_hide(StatusLine *line);
