#include "tools/benchmarks/triage/truth.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/text/case_line.h"

namespace lanefuzz::bench {
namespace {

constexpr size_t kFreshInLibrary = 500;

// As the fuzzer draws them, but some with more threads than it would ask for.
std::vector<Case> DrawCases(const Kernel& kernel, size_t count, uint64_t seed) {
  Random random(Mix(seed, Hash("fresh")));
  std::vector<Case> cases;
  while (cases.size() < count) {
    Case c = kernel.Fit(RandomCase(*kernel.op, random));
    if (random.OneIn(4)) SetSlot(c, 0, *c.op->FindField("threads"), 0, 1 + random.Below(12));
    if (Measure(c).work <= 1 << 20) cases.push_back(std::move(c));
  }
  return cases;
}

int IndexOf(const Operator& op) {
  return std::find(planted::kOpNames, planted::kOpNames + planted::kOps, op.name) -
         planted::kOpNames;
}

std::string NameOfFault(size_t index) { return fmt::format("fault {}", index + 1); }

// The faults that strike in some call, on any of the kernels in the bit set `widths`.
std::set<std::string> Striking(const planted::Plan& plan, const Operator& op, unsigned widths,
                               const std::vector<planted::Traits>& calls) {
  std::set<std::string> names;
  const int op_index = IndexOf(op);
  for (size_t i = 0; i < plan.faults.size(); ++i) {
    for (int width = 0; width < planted::kWidths; ++width) {
      const auto strikes = [&](auto& call) {
        return plan.faults[i].Strikes(op_index, width, call);
      };
      if ((widths >> width & 1) != 0 && std::any_of(calls.begin(), calls.end(), strikes))
        names.insert(NameOfFault(i));
    }
  }
  return names;
}

}  // namespace

PlantedTruth::Told PlantedTruth::Tell(const Case& c) {
  const Verdict verdict =
      backend_.Check(*backend_.FindKernel(planted::KernelName(IndexOf(*c.op), 0)), c, {});
  if (verdict.kind != Kind::kPass)
    throw std::runtime_error(fmt::format("with no fault, {}: {}", FormatCase(c), verdict.summary));
  Told told{c};
  std::istringstream numbers(verdict.implementation);
  for (planted::Traits call{}; numbers >> call[0]; told.calls.push_back(call)) {
    for (size_t i = 1; i < call.size(); ++i) numbers >> call[i];
  }
  return told;
}

const std::vector<PlantedTruth::Told>& PlantedTruth::FreshCases(const Operator& op) {
  std::vector<Told>& fresh = fresh_[&op];
  if (!fresh.empty()) return fresh;
  const Kernel& kernel = *backend_.FindKernel(planted::KernelName(IndexOf(op), 0));
  for (const Case& c : DrawCases(kernel, cases_, seed_)) fresh.push_back(Tell(c));
  return fresh;
}

Truth PlantedTruth::For(const planted::Plan& plan, const std::string& log) {
  Truth truth;
  for (size_t i = 0; i < plan.faults.size(); ++i) {
    if (log.at(i) != 0) truth.met.insert(NameOfFault(i));
  }
  truth.causes = [this, plan](const Failure& f) {
    const bool is_narrow = f.kernel == planted::KernelName(IndexOf(*f.c.op), 0);
    return Striking(plan, *f.c.op, is_narrow ? 1 : 2, Tell(f.c).calls);
  };
  truth.fresh_cases = [this, plan](const Finding& finding) {
    std::vector<FreshCase> cases;
    for (const Told& told : FreshCases(*finding.example.c.op))
      cases.push_back({&told.c, Striking(plan, *told.c.op, ~0U, told.calls)});
    return cases;
  };
  return truth;
}

std::set<std::string> LibraryTruth::Causes(const Failure& failure) const {
  std::set<std::string> names;
  for (const KnownBug& bug : bugs_) {
    if (bug.scope.Covers(failure)) names.insert(bug.name);
  }
  return names;
}

Truth LibraryTruth::Get() {
  Truth truth;
  truth.causes = [this](const Failure& failure) { return Causes(failure); };
  truth.fresh_cases = [this](const Finding& finding) {
    const Kernel& kernel = *backend_.FindKernel(finding.example.kernel);
    std::vector<Failure>& runs = fresh_[kernel.name()];
    for (const Case& c : DrawCases(kernel, runs.empty() ? kFreshInLibrary : 0, seed_))
      runs.push_back({kernel.name(), c, backend_.Check(kernel, c, {})});
    std::vector<FreshCase> cases;
    for (const Failure& run : runs) {
      // Of a failure that two entries cover, the cause is not known.
      const std::set<std::string> causes = Causes(run);
      if (run.verdict.kind == Kind::kPass || causes.size() == 1) cases.push_back({&run.c, causes});
    }
    return cases;
  };
  return truth;
}

}  // namespace lanefuzz::bench
