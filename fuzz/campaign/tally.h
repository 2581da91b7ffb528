// From what a target counted on its shared job to the report.
#pragma once

#include "fuzz/campaign/engine.h"
#include "fuzz/report/report.h"

namespace lanefuzz {

// Gives the kernel its row, or keeps the one it has from an earlier run.
void ListKernel(const Kernel& kernel, Report& report);

// Adds the run's cases, time and kernels' counts. Its time is shared among `jobs`.
void AddTallies(const EngineRun& run, int jobs, Report& report);

// The run's fuzzing time so far.
double SecondsOf(const SharedJob& shared);

}  // namespace lanefuzz
