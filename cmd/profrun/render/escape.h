/* Keeps users' text as text in each format. The results are valid UTF-8, with control characters spelled out. */
#pragma once

#include "base/text.h"

/* For HTML and SVG, in content and in quoted attributes. */
const char *escape_xml(Arena *arena, const char *text);
const char *escape_markdown(Arena *arena, const char *text);
/* A whole field. What a spreadsheet would take for a formula gets an apostrophe in front. */
const char *escape_csv(Arena *arena, const char *text);
/* Inside a quoted string. */
const char *escape_dot(Arena *arena, const char *text);
