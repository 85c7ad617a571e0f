/* Costs that cannot go into the books yet. A program that a region has started counts only once the region has waited
 * for it. The heap's peak cannot be summed, and is known only when a program ends. */
#pragma once

#include "engines/profgrind/reading.h"

Deferred *deferred_of(CountsReader *reader, CountedProcess *process, size_t region, bool is_inherited);
/* Keeps the last reported peak and unfreed bytes if `is_final`. Otherwise drops them, as after a failed exec. */
bool deferred_settle_heap(CountsReader *reader, CountedProcess *process, bool is_final, Error *error);
/* Moves the child's costs for the account's region to `into`, which is the parent's tally for that account. */
bool deferred_take_child(CountsReader *reader, CountedProcess *child, CountedProcess *parent, AccountEntry account,
                         Tally *into, Error *error);
/* Once the run is over, warns of each region that started this process and never waited for it. */
void deferred_warn_of_unawaited(CountsReader *reader, const CountedProcess *process);
void deferred_release(CountedProcess *process);
