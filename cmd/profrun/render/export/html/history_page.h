/* A history as one HTML file, with a chart for each region. It is made to be published, so it quotes nothing that a
 * build or the program has printed. */
#pragma once

#include <stdio.h>

#include "run/history/findings.h"

void history_page_write(const History *history, FILE *out);
