/* Prints messages on standard error, and detects a stream's width and support for colour. Only cli/ prints or exits. A
 * message never contains a control character other than a newline or a tab. */
#pragma once

#include "cli/arguments.h"
#include "render/tables/page.h"

/* `when` is the value of --color; NULL means auto. */
void console_set_color(const char *when);

Page page_for(FILE *out, const TableFormat *format);
/* In the format that --format asks for. */
bool page_open(const Arguments *arguments, FILE *out, Page *page, Error *error);

/* Prints the error, and returns its status. */
int complain(const Error *error);
void warn(const char *message);
void warn_of_each(Strings messages);
void say(const char *message);
