/* --help, made from the tables of verbs and options. */
#pragma once

#include <stdio.h>

#include "cli/arguments.h"

/* Of the verb that the arguments name, or else of profrun. */
void print_help(FILE *out, const Arguments *arguments);
