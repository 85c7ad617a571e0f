/* --help, made from the tables of verbs and options. */
#pragma once

#include <stdio.h>

#include "cli/arguments.h"

/* Prints the help of the verb that the arguments name, or the general help if they name none. */
void print_help(FILE *out, const Arguments *arguments);
