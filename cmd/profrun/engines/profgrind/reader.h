/* Follows the counts file: tracks each process from its start to its end, and adds its rows to the books (see books.h).
 * The file has all events in the order in which they happened, so nothing here depends on when it is read. */
#pragma once

#include "engines/profgrind/reading.h"

/* Close it even if this fails. */
bool counts_reader_open(CountsReader *reader, PlanFile *plan_file, Measurement *measurement, Error *error);
void counts_reader_close(CountsReader *reader);
/* Reads all entries that have been written so far. */
void counts_reader_follow(CountsReader *reader);
/* Markers get their names as the program reaches them, so call this before any part is written. */
void counts_reader_update_names(CountsReader *reader);
/* Fills in the measurement's regions, once every process has ended. */
bool counts_reader_finish(CountsReader *reader, Error *error);
/* Records that the process was killed before it wrote its last counts. */
void counts_reader_lose(const CountsReader *reader, const CountedProcess *process);
