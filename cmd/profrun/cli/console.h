/* Messages on standard error, and what a stream can show. Only cli/ prints or exits; a message never holds a control
 * character. */
#pragma once

#include "cli/arguments.h"
#include "render/tables/page.h"

/* As --color takes it; NULL is auto. */
void console_set_color(const char *when);

Page page_for(FILE *out, const TableFormat *format);
/* In the format that --format asks for. */
bool page_open(const Arguments *arguments, FILE *out, Page *page, Error *error);

/* Prints the error, and returns its status. */
int complain(const Error *error);
void warn(const char *message);
void warn_of_each(Strings messages);
void say(const char *message);
