#include "tools/report/report.h"

#include <algorithm>

namespace lanefuzz {

uint64_t Report::CountFeatures() const {
  uint64_t count = 0;
  for (const KernelReport& kernel : kernels) {
    for (const FeatureReport& feature : kernel.features) count += feature.exercised ? 1 : 0;
    for (const TileReport& tile : kernel.tiles) count += tile.residues.size();
  }
  return count;
}

size_t Report::CountNew() const {
  return unsorted.size() +
         std::count_if(findings.begin(), findings.end(), [](const Finding& f) { return !f.known; });
}

}  // namespace lanefuzz
