/* Prints the parser's keys, for the test that compares them with the schema and the manual. */
#include <stdio.h>

#include "profile/keys.h"

int main(void)
{
    SCRATCH(arena);
    return puts(join(&arena, keys_list(&arena), "\n")) < 0;
}
