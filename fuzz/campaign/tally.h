// From what a target counted on its shared job to the campaign's totals.
#pragma once

#include "fuzz/campaign/engine.h"
#include "fuzz/report/report.h"

namespace lanefuzz {

struct Tallies {
  uint64_t cases = 0;
  double seconds = 0;  // of fuzzing alone
  std::vector<KernelReport> kernels;
};

// Gives the kernel its row, or keeps the one it has from an earlier run.
void ListKernel(const Kernel& kernel, Tallies& tallies);

// Adds the run's cases, time and kernels' counts. Its time is shared among `jobs`.
void AddTallies(const EngineRun& run, int jobs, Tallies& tallies);

// The run's fuzzing time so far.
double SecondsOf(const SharedJob& shared);

}  // namespace lanefuzz
