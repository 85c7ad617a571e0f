/* A line of status at the foot of the terminal. The program's output scrolls above it, untouched. */
#pragma once

typedef struct {
    int rows; /* the terminal's height when the line was reserved; 0 while no line is shown */
} StatusLine;

/* Does nothing unless standard error is a terminal that profrun may draw on. */
void status_line_show(StatusLine *line, const char *text);
void status_line_hide(StatusLine *line);
