/* A comparison in Markdown, for the reviewer of a pull request: the verdict, one table, what failed, and then the
 * details in folds. Unless all functions are asked for, it fits the 65,536 characters of a comment on GitHub. */
#pragma once

#include "render/tables/page.h"

void review_print(const Page *page, const Comparison *comparison, size_t top);
/* Replaces the comparison when profrun itself failed. */
void review_print_error(const Page *page, const char *message);
/* Whether a text begins like the output of review_print or review_print_error. */
bool review_begins(const char *text);
