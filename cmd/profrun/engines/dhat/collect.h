/* From a finished DHAT run to its regions, with a warning for all that they may lack. */
#pragma once

#include "engines/dhat/probes.h"
#include "engines/dhat/processes.h"
#include "engines/measurement.h"

bool dhat_collect(const Job *job, const HeapProcesses *processes, const Probes *probes, Measurement *measurement,
                  Error *error);
