#include "base/spelling.h"

#include <ctype.h>

enum { MAX_WORD_LENGTH = 128 };

/* Edit distance, ignoring case, with a swap of neighbours as one edit. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][MAX_WORD_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t changed = above[j - 1] + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
            row[j] = MIN(changed, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

bool spelling_offer(Spelling *spelling, const char *candidate)
{
    size_t wanted = strlen(spelling->wanted), length = strlen(candidate);
    size_t allowed = wanted < 3 ? 1 : MIN(1 + wanted / 4, 4);
    if (wanted > MAX_WORD_LENGTH || length > MAX_WORD_LENGTH || MAX(wanted, length) - MIN(wanted, length) > allowed)
        return false;
    size_t found = distance(spelling->wanted, wanted, candidate, length);
    if (found > allowed || (spelling->best && found >= spelling->distance))
        return false;
    spelling->best = candidate;
    spelling->distance = found;
    return true;
}

const char *spelling_hint(Arena *arena, const Spelling *spelling)
{
    return spelling->best ? format(arena, "\n  did you mean '%s'?", spelling->best) : "";
}
