#include "fuzz/campaign/sorting.h"

#include <algorithm>

#include "fuzz/campaign/resume.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

Allowance AllowanceFor(Sorting::Until until) {
  return until ? Allowance{.until = *until} : Allowance{};
}

auto FindById(std::vector<Finding>& findings, const std::string& id) {
  return std::find_if(findings.begin(), findings.end(), [&](auto& f) { return f.id == id; });
}

}  // namespace

void Sorting::Sort(const Failure& failure, Until until) {
  Change(failure, [&](Sorter& sorter, std::vector<Finding>& findings) {
    if (!sorter.Sort(failure, findings, AllowanceFor(until))) return;
    state_.waiting.erase(std::find_if(
        state_.waiting.begin(), state_.waiting.end(),
        [&](const Failure& f) { return f.kernel == failure.kernel && f.c == failure.c; }));
  });
}

void Sorting::SortWithoutRunning() {
  std::erase_if(state_.waiting, [&](const Failure& failure) {
    return KernelOf(judge_, failure) != nullptr &&
           sorter_.Sort(failure, state_.findings, {.cost = 0});
  });
}

bool Sorting::FinishFindings(Until until) {
  std::vector<std::string> ids;
  for (const Finding& finding : state_.findings) {
    if (finding.IsUnfinished() && KernelOf(judge_, finding.example) != nullptr)
      ids.push_back(finding.id);
  }
  for (const std::string& id : ids) {
    Change(FindById(state_.findings, id)->example, [&](Sorter& sorter,
                                                       std::vector<Finding>& findings) {
      sorter.Finish(FindById(findings, id) - findings.begin(), findings, AllowanceFor(until));
    });
  }
  return !ids.empty();
}

// On a copy, since other jobs start and the report is saved meanwhile.
void Sorting::Change(const Failure& failure,
                     const std::function<void(Sorter&, std::vector<Finding>&)>& change) {
  std::vector<Finding> findings = state_.findings;
  progress_.SetShrinking(true);
  const auto start = Allowance::Clock::now();
  // A failure that a finding covers takes no experiments, unless that is unfinished.
  const std::optional<size_t> home = FindCovering(findings, failure);
  const bool is_settled = home && !findings[*home].IsUnfinished();
  Sorter& sorter = !is_settled && quick_.Suits(failure, findings) ? quick_sorter_ : sorter_;
  change(sorter, findings);
  state_.triage_seconds += std::chrono::duration<double>(Allowance::Clock::now() - start).count();
  progress_.SetShrinking(false);
  std::vector<Finding> before = std::exchange(state_.findings, std::move(findings));
  for (const Finding& finding : state_.findings) {
    if (FindById(before, finding.id) != before.end()) continue;
    std::erase_if(state_.fixed, [&](const Finding& f) { return f.id == finding.id; });
    progress_.Announce(fmt::format("found {} {} on {}: {}", finding.id,
                                   NameOf(finding.example.verdict.kind), finding.example.kernel,
                                   FormatCase(finding.example.c)));
  }
  sorter.ThrowIfStopped();
}

}  // namespace lanefuzz
