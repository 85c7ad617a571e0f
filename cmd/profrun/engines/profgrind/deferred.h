/* Costs that wait for something before they go into the books: those of a program that a region has started, until it
 * has been waited for; and the heap's peak, which is known only at a program's end, and is never a sum. */
#pragma once

#include "engines/profgrind/reading.h"

Deferred *deferred_of(CountsReader *reader, CountedProcess *process, size_t region, bool is_inherited);
/* What the heap held at the last report is final; or, if the program has gone on, void. */
bool deferred_settle_heap(CountsReader *reader, CountedProcess *process, bool is_final, Error *error);
/* Moves what the child has inherited of the account's region to `into`, which is the parent's tally for that account.
 */
bool deferred_take_child(CountsReader *reader, CountedProcess *child, CountedProcess *parent, AccountEntry account,
                         Tally *into, Error *error);
/* Warns of what is left, once the run is over. */
void deferred_warn_of_rest(CountsReader *reader, const CountedProcess *process);
void deferred_release(CountedProcess *process);
