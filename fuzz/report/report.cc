#include "fuzz/report/report.h"

#include <fmt/format.h>

#include <algorithm>

namespace lanefuzz {
namespace {

// What has happened is not ruled out, whatever was thought.
Reach Classify(bool exercised, bool ruled_out) {
  return exercised ? Reach::kExercised : ruled_out ? Reach::kRuledOut : Reach::kMissed;
}

}  // namespace

Reach FeatureReport::reach() const { return Classify(exercised, ruled_out); }

Reach TileReport::ReachOf(int residue) const {
  return Classify(residues.contains(residue), ruled_out.contains(residue));
}

std::string TileReport::NameOf(int residue) const {
  return term + " % " + std::to_string(size) + " == " + std::to_string(residue);
}

std::string KernelReport::Skips() const {
  if (declined == 0) return skip_reason;
  std::vector<std::string> reasons;
  uint64_t rest = declined;
  for (const auto& [reason, count] : declines) {
    reasons.push_back(count == declined ? reason : fmt::format("{} ({})", reason, count));
    rest -= std::min(count, rest);
  }
  if (rest > 0)
    reasons.push_back(declines.empty() ? "the last as " + skip_reason
                                       : fmt::format("other reasons ({})", rest));
  return fmt::format("{} declined: {}", declined, fmt::join(reasons, "; "));
}

std::vector<std::string> KernelReport::Gaps() const {
  std::vector<std::string> gaps;
  for (const FeatureReport& feature : features) {
    if (feature.reach() == Reach::kMissed) gaps.push_back(feature.name);
  }
  for (const TileReport& tile : tiles) {
    for (int residue = 0; residue < tile.size; ++residue) {
      if (tile.ReachOf(residue) == Reach::kMissed) gaps.push_back(tile.NameOf(residue));
    }
  }
  return gaps;
}

uint64_t CountFeatures(const std::vector<KernelReport>& kernels) {
  uint64_t count = 0;
  for (const KernelReport& kernel : kernels) {
    for (const FeatureReport& feature : kernel.features) count += feature.exercised ? 1 : 0;
    for (const TileReport& tile : kernel.tiles) count += tile.residues.size();
  }
  return count;
}

size_t Report::CountNew() const { return unsorted.size() + findings.size() - CountKnown(); }

size_t Report::CountKnown() const {
  return std::count_if(findings.begin(), findings.end(), [](const Finding& f) { return f.known; });
}

Report::Sums Report::Totals() const {
  Sums sums;
  for (const KernelReport& kernel : kernels) {
    if (kernel.cases == 0) continue;
    ++sums.kernels;
    sums.runs += kernel.cases;
    sums.weak += kernel.weak;
    sums.gaps += kernel.Gaps().size();
  }
  return sums;
}

}  // namespace lanefuzz
