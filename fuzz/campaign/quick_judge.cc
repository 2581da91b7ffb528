#include "fuzz/campaign/quick_judge.h"

#include <algorithm>

#include "fuzz/triage/experiments.h"

namespace lanefuzz {

QuickJudge::QuickJudge(Backend& usual, const std::optional<Engine::Unsanitized>& unsanitized,
                       std::function<void()> tend)
    : usual_(usual) {
  if (unsanitized)
    quick_.emplace(unsanitized->InPlaceOf(usual.spec()), usual).WhileChecking(std::move(tend));
}

bool QuickJudge::Suits(const Failure& failure, const std::vector<Finding>& findings) {
  const auto takes_sanitizer = [&](const Finding& f) {
    return f.scope.op == failure.c.op && f.scope.kinds.Has(Kind::kSanitizer);
  };
  // A hang would have to be waited for twice more.
  if (!quick_ || failure.verdict.kind == Kind::kHang ||
      std::ranges::any_of(findings, takes_sanitizer))
    return false;
  const Kernel& kernel = *FindKernel(failure.kernel);
  const Failure usual{failure.kernel, failure.c, usual_.Check(kernel, failure.c, {})};
  return usual.verdict.failed() &&
         LookAlike(usual, {failure.kernel, failure.c, Check(kernel, failure.c, {})});
}

Verdict QuickJudge::Check(const Kernel& kernel, const Case& c, const CheckOptions& options) {
  if (options.thorough) return usual_.Check(kernel, c, options);
  CheckOptions hasty = options;
  hasty.keeps_process = true;
  return quick_->Check(kernel, c, hasty);
}

}  // namespace lanefuzz
