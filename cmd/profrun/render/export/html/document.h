/* Puts a page together from its markup, style, data and script. All but the data is built into profrun. */
#pragma once

#include <stdio.h>

#include "base/json.h"

#define INCLUDED(file) ".incbin \"share/report/" file "\"\n"
#define ASSET(name, content) \
    extern const char name[]; /* NOLINT(bugprone-macro-parentheses) */ \
    __asm__(".pushsection .rodata\n" #name ":\n" content ".byte 0\n.popsection")
/* Every page has the same policy on content, and the same places for its data and its script. */
#define MARKUP(file) INCLUDED("opening.html") INCLUDED(file) INCLUDED("closing.html")

typedef struct {
    const char *markup, *style, *script;
} PageAssets;

/* It releases the data, after taking the user's home out of it. */
void document_write(PageAssets assets, const char *title, json_t *data, FILE *out);
