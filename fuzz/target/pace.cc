#include "fuzz/target/pace.h"

#include <algorithm>
#include <cmath>

#include "testers/case/bytes.h"
#include "testers/case/validity.h"

namespace lanefuzz {
namespace {

constexpr int kLeastTimings = 8, kLatestTimings = 64;
// Cases that take up to this many times as long as the quickest are all run.
constexpr double kSlack = 2;

}  // namespace

size_t Pace::SizeOf(const Operator& op, std::string_view input) {
  Case c = Decode(op, input);
  Repair(c);
  const CaseSize size = Measure(c);
  return std::clamp<int>(std::ilogb(size.work + 4 * size.elements), 0, kSizes - 1);
}

double Pace::Chance(size_t size) const {
  if (timings_[size].count < kLeastTimings) return 1;
  double quickest = timings_[size].logarithm;
  for (const auto& [count, logarithm] : timings_) {
    if (count >= kLeastTimings) quickest = std::min(quickest, logarithm);
  }
  return std::min(kSlack * std::exp(quickest - timings_[size].logarithm), 1.0);
}

void Pace::Note(size_t size, double seconds) {
  auto& [count, logarithm] = timings_[size];
  count = std::min(count + 1, kLatestTimings);
  logarithm += (std::log(seconds) - logarithm) / count;
}

}  // namespace lanefuzz
