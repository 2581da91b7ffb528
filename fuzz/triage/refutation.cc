#include "fuzz/triage/refutation.h"

#include <algorithm>

#include "fuzz/triage/budgeted_judge.h"
#include "fuzz/triage/trials.h"

namespace lanefuzz {
namespace {

// For each condition. Nearly all attempts pass, so they are cheap even where a failure is not.
constexpr double kCostOfAttempts = 4e8;
constexpr int kFewestAttempts = 12, kMostAttempts = 150, kDrawsPerAttempt = 8;
constexpr size_t kEnough = 3;
// Near the shrunk cases a pass is seldom luck; far from them, other fields may make up for one.
constexpr size_t kRarities[] = {2, 4, 8, 32};

}  // namespace

std::vector<Failure> Counterexamples(Judge& judge, const Finding& finding,
                                     std::span<const Scope> others) {
  const Trials trials(judge, finding.bases[0], others);
  const int attempts = static_cast<int>(std::clamp<double>(
      kCostOfAttempts / CostOf(finding.bases[0].c), kFewestAttempts, kMostAttempts));
  const Predicate& predicate = finding.scope.predicates[0];
  std::vector<Failure> found;
  for (size_t i = 0; i < predicate.size() && found.empty(); ++i) {
    Predicate rest = predicate;
    rest.erase(rest.begin() + i);
    Neighbourhood near(trials.kernel(), finding.bases);
    near.Attend(predicate);
    Random random(i);
    for (int draw = 0, run = 0;
         draw < attempts * kDrawsPerAttempt && run < attempts && found.size() < kEnough; ++draw) {
      // The conditions are printed for every kernel that fails, whose tiles may differ.
      const Kernel* sibling = judge.FindKernel(random.Among(finding.scope.kernels));
      const bool is_there = sibling != nullptr && sibling->op == finding.scope.op;
      const Kernel& kernel = is_there && random.OneIn(2) ? *sibling : trials.kernel();
      const Case c = Retyped(near.Draw(random.Among(kRarities), predicate[i].term), kernel);
      if (!trials.Affords(c) || Matches({predicate[i]}, c)) continue;
      if (!Matches(rest, c) && !random.OneIn(8)) continue;
      Failure trial = trials.Run(kernel, c);
      run += trial.verdict.kind != Kind::kSkip ? 1 : 0;
      if (trial.verdict.failed()) found.push_back(std::move(trial));
    }
  }
  return found;
}

}  // namespace lanefuzz
