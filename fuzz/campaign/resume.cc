#include "fuzz/campaign/resume.h"

#include <algorithm>

#include "fuzz/triage/triage.h"

namespace lanefuzz {
namespace {

constexpr int kManyRuns = 200;

// A kernel that is gone, or cannot run here, proves nothing fixed.
bool Passes(Judge& judge, const Failure& failure, int runs) {
  const Kernel* kernel = KernelOf(judge, failure);
  for (int i = 0; i < runs; ++i) {
    if (kernel == nullptr || judge.Check(*kernel, failure.c, {}).kind != Kind::kPass) return false;
  }
  return true;
}

}  // namespace

const Kernel* KernelOf(const Judge& judge, const Failure& failure) {
  const Kernel* kernel = judge.FindKernel(failure.kernel);
  const bool fits = kernel != nullptr && kernel->runnable() && kernel->IsFor(failure.c);
  return fits ? kernel : nullptr;
}

void RefreshFindings(Judge& judge, const std::vector<KnownBug>& known_bugs, CampaignState& state) {
  std::vector<Finding> findings, fixed = state.fixed;
  std::vector<std::string> stale;
  for (const KnownBug& bug : known_bugs) {
    if (std::optional<Finding> finding = ConfirmKnownBug(judge, bug)) {
      findings.push_back(std::move(*finding));
    } else {
      stale.push_back(bug.Id());
    }
  }
  const size_t known_count = findings.size();
  for (Finding old : state.findings) {
    const auto known = std::find_if(
        findings.begin(), findings.begin() + known_count,
        [&](const Finding& f) { return f.id == old.id || f.scope.Covers(old.example); });
    if (known != findings.begin() + known_count) {
      known->hits += old.hits;
      known->avoided += old.avoided;
      continue;
    }
    // A flaky failure that never recurred cannot be seen to be fixed.
    if ((!old.flaky || old.recurred > 0) && Passes(judge, old.example, old.flaky ? kManyRuns : 1)) {
      fixed.push_back(std::move(old));
      continue;
    }
    std::erase_if(old.bases,
                  [&](const Failure& basis) { return KernelOf(judge, basis) == nullptr; });
    if (old.known)
      old.scope = {};  // not in this run's list, so it is shown but passes nothing over
    findings.push_back(std::move(old));
  }
  std::erase_if(state.waiting, [&](const Failure& failure) {
    if (!Passes(judge, failure, kManyRuns)) return false;
    fixed.push_back({.id = MakeId(failure), .example = failure});
    return true;
  });
  state.findings = std::move(findings);
  state.fixed = std::move(fixed);
  state.stale = std::move(stale);
}

}  // namespace lanefuzz
