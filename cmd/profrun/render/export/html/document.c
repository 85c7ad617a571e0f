#include "render/export/html/document.h"

#include "base/privacy.h"
#include "render/escape.h"

void document_write(PageAssets assets, const char *title, json_t *data, FILE *out)
{
    SCRATCH(arena);
    json_remove_home(data);
    char *text = json_dumps(data, JSON_COMPACT);
    json_decref(data);
    /* With no "<!" and no "</" in it, no name can end the element that holds the data. */
    const char *safe = replaced(&arena, replaced(&arena, text ? text : "{}", "</", "<\\/"), "<!", "<\\u0021");
    const char *const slots[][2] = {{"{{title}}", escape_xml(&arena, title)},
                                    {"/*{{style}}*/", assets.style},
                                    {"{{data}}", safe},
                                    {"/*{{script}}*/", assets.script}};
    free(text);
    const char *rest = assets.markup;
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        const char *slot = strstr(rest, slots[i][0]);
        fwrite(rest, 1, (size_t)(slot - rest), out);
        fputs(slots[i][1], out);
        rest = slot + strlen(slots[i][0]);
    }
    fputs(rest, out);
}
