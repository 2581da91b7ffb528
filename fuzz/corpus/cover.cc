#include "fuzz/corpus/cover.h"

#include <algorithm>
#include <queue>

#include "fuzz/triage/shrink.h"

namespace lanefuzz {
namespace {

// The shrinker keeps a case failing, so to it a case fails while it has the features needed.
class CoverageJudge : public Judge {
 public:
  CoverageJudge(const Kernel& kernel, const Measurer& measure, Features needed)
      : kernels_{kernel}, measure_(measure), needed_(std::move(needed)) {}

  const std::vector<Kernel>& kernels() const override { return kernels_; }

  Verdict Check(const Kernel&, const Case& c, const CheckOptions&) override {
    const Features has = measure_(c).value_or(Features{});
    const bool suffices = std::includes(has.begin(), has.end(), needed_.begin(), needed_.end());
    return {suffices ? Kind::kMismatch : Kind::kSkip};
  }

 private:
  std::vector<Kernel> kernels_;
  const Measurer& measure_;
  Features needed_;
};

}  // namespace

void Cover::Add(const Features& features) {
  if (!features.empty() && features.back() >= counts_.size()) counts_.resize(features.back() + 1);
  for (const uint32_t feature : features) ++counts_[feature];
}

void Cover::Remove(const Features& features) {
  for (const uint32_t feature : features) --counts_[feature];
}

Features Cover::Lacks(const Features& features) const {
  Features lacking;
  for (const uint32_t feature : features) {
    if (feature >= counts_.size() || counts_[feature] == 0) lacking.push_back(feature);
  }
  return lacking;
}

std::vector<size_t> Choose(const std::vector<Features>& candidates, Cover& cover) {
  // A gain only falls, so a candidate whose gain is up to date at the head of the queue is the
  // best.
  using Offer = std::pair<size_t, ptrdiff_t>;  // the gain, and the index negated
  std::priority_queue<Offer> offers;
  for (ptrdiff_t i = 0; i < std::ssize(candidates); ++i) offers.emplace(candidates[i].size(), -i);
  std::vector<size_t> chosen;
  while (!offers.empty()) {
    const auto [promised, negated] = offers.top();
    offers.pop();
    const size_t gain = cover.Lacks(candidates[-negated]).size();
    if (gain == 0) continue;
    if (gain < promised) {
      offers.emplace(gain, negated);
      continue;
    }
    cover.Add(candidates[-negated]);
    chosen.push_back(-negated);
  }
  // Later choices may have covered all of an earlier one.
  std::vector<size_t> needed;
  for (const size_t i : chosen) {
    cover.Remove(candidates[i]);
    if (cover.Lacks(candidates[i]).empty()) continue;
    cover.Add(candidates[i]);
    needed.push_back(i);
  }
  return needed;
}

std::optional<Case> Simplify(const Case& c, const Features& features, const Kernel& kernel,
                             const Measurer& measure, Cover& cover) {
  cover.Remove(features);
  const Features needed = cover.Lacks(features);
  if (needed.empty()) return std::nullopt;
  CoverageJudge judge(kernel, measure, needed);
  Case simple = Shrink(judge, {kernel.name(), c, {Kind::kMismatch}}).c;
  cover.Add(measure(simple).value_or(needed));
  return simple;
}

}  // namespace lanefuzz
