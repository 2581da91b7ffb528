// A test of a kernel as it is usually written by hand, which the benchmarks compare lanefuzz with:
// gentle random data in fresh vectors, a naive reference and a fixed tolerance, all under ASan.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/benchmarks/plain_instance.h"

namespace lanefuzz::bench {

struct UsualResult {
  bool passed;
  double kernel_seconds;
};

// Runs the layers on one instance. A side that they clamp is clamped by a quarter of the outputs'
// range instead, since the data is not the case's.
UsualResult RunUsualTest(const Kernel& kernel, std::vector<Layer> layers, uint32_t seed);

}  // namespace lanefuzz::bench
