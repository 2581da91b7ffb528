#include <fmt/core.h>

#include <set>

#include "fuzz/triage/crop.h"
#include "fuzz/triage/describe.h"
#include "fuzz/triage/triage.h"
#include "testers/case/validity.h"
#include "testers/text/case_line.h"
#include "tools/cli/case_arguments.h"
#include "tools/cli/evidence.h"
#include "tools/cli/judge.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace {

// Explaining takes hundreds of runs, and an answer should not.
bool IsTooLargeToExplain(const Case& c) {
  return Measure(c).work > 1 << 20 || CountSpelled(c) > 1 << 16;
}

class Replay {
 public:
  Replay(Subject& subject, bool is_verbose, bool explains)
      : subject_(subject), is_verbose_(is_verbose), explains_(explains) {
    for (const KnownBug& bug : subject.KnownBugs())
      findings_.push_back({.id = bug.Id(), .scope = bug.scope, .known = true, .note = bug.cause});
  }

  void Run(const Trial& trial) {
    shown_ = false;
    if (trial.kernels.empty())
      Print(trial, fmt::format("SKIP: {} has no such kernel\n", subject_.name()));
    for (const Kernel* kernel : trial.kernels) {
      const Verdict verdict = subject_.backend().Check(*kernel, trial.c, {});
      ++counts_[verdict.failed() ? Kind::kMismatch : verdict.kind];
      if (verdict.kind != Kind::kSkip && (!exhibit_ || (verdict.failed() && !exhibit_->failed)))
        exhibit_ = {&trial, kernel, verdict.failed()};
      if (verdict.failed()) {
        Print(trial, Explain(*kernel, {kernel->name(), trial.c, verdict}, trial.files));
      } else if (verdict.kind == Kind::kSkip) {
        lapses_[kernel->name()] = "it was skipped: " + verdict.summary;
        if (is_verbose_)
          Print(trial, fmt::format("SKIP {}: {}\n", kernel->name(), verdict.summary));
      } else if (is_verbose_) {
        Print(
            trial,
            fmt::format("PASS {}{}\n", kernel->name(),
                        verdict.weak ? " (weak: outputs mostly clamped, equal or unchecked)" : ""));
      }
      if (verdict.kind == Kind::kPass && !verdict.weak) strong_.insert(kernel->name());
      if (verdict.kind == Kind::kPass && verdict.weak) weak_.insert(kernel->name());
    }
  }

  void Count(const Trial& trial, const Judgement& judgement) {
    shown_ = false;
    ++counts_[judgement.passed ? Kind::kPass : Kind::kMismatch];
    if (is_verbose_ || !judgement.passed) Print(trial, judgement.text);
  }

  ExitCode Finish() {
    PrintTo(stdout, "{} passed, {} failed, {} skipped\n", counts_[Kind::kPass],
            counts_[Kind::kMismatch], counts_[Kind::kSkip]);
    if (counts_[Kind::kMismatch] > 0) return kFindings;
    for (const std::string& name : weak_) {
      if (!strong_.contains(name)) lapses_.emplace(name, "it saw only weak cases");
    }
    return subject_.JudgeCleanRun(counts_[Kind::kPass] > 0, lapses_);
  }

  // The first run that failed, or else the first that passed.
  std::optional<Exhibit> exhibit() const {
    std::optional<Exhibit> shown = exhibit_;
    for (const Finding& finding : findings_) {
      if (shown && shown->failed && shown->finding == nullptr &&
          finding.scope.MayHaveCase(shown->trial->c) &&
          finding.scope.HasKernel(shown->kernel->name()))
        shown->finding = &finding;
    }
    return shown;
  }

 private:
  void Print(const Trial& trial, const std::string& text) {
    if (!std::exchange(shown_, true)) PrintTo(stdout, "{}\n", AbridgeCase(trial.c, trial.files));
    PrintTo(stdout, "{}", text);
    std::fflush(stdout);
  }

  std::string Explain(const Kernel& kernel, Failure failure, const TensorFiles& files) {
    if (!FindCovering(findings_, failure)) {
      if (!explains_) return DescribeFailure(failure);
      if (IsTooLargeToExplain(failure.c))
        return DescribeFailure(failure) +
               Labelled("too large", "to explain; `minimize` shrinks it");
    }
    const size_t index = Triage(subject_.backend(), failure, findings_);
    const Finding& finding = findings_[index];
    if (!explained_.insert(index).second)
      return DescribeFailure(failure) + Labelled("same bug as", "above, " + finding.id);
    // Again, for the symbols.
    if (failure.verdict.kind != Kind::kMismatch && failure.verdict.kind != Kind::kHang) {
      const Verdict again = subject_.backend().Check(kernel, failure.c, {.thorough = true});
      if (again.failed()) failure.verdict = again;
    }
    std::string text = DescribeFailure(failure) + DescribeScope(finding, failure.kernel) +
                       Labelled("cause", finding.note) +
                       Labelled(finding.known   ? "known bug"
                                : finding.flaky ? "flaky"
                                                : "finding",
                                finding.id);
    if (const std::string line = FormatCase(failure.c, files);
        line == AbridgeCase(failure.c, files))
      text +=
          Labelled("reproduce", fmt::format("{} {}", subject_.ReproCommand(), ShellQuote(line)));
    if (!finding.known && finding.example.c != failure.c)
      text += Labelled("shrinks to", AbridgeCase(finding.example.c));
    return text;
  }

  Subject& subject_;
  const bool is_verbose_, explains_;
  bool shown_ = false;  // the line of the case at hand
  std::vector<Finding> findings_;
  std::set<size_t> explained_;
  std::map<Kind, int> counts_;  // all failures count as mismatches
  std::map<std::string, std::string> lapses_;
  std::set<std::string> strong_, weak_;
  std::optional<Exhibit> exhibit_;
};

}  // namespace

ExitCode Repro(const Options& options) {
  Subject subject(options);
  const std::vector<Trial> trials = ReadTrials(options, subject, /*takes_outputs=*/true);
  const bool judges = std::ranges::any_of(trials, [](auto& t) { return !t.outputs.empty(); });
  if (!judges && !options.contract.empty()) throw BadInput("--contract needs output_data");
  if (judges && (options.standalone || !options.dump.empty()))
    throw BadInput("--dump and --standalone run a kernel, so leave output_data out");
  CheckEvidenceOptions(options, trials);
  Replay replay(subject, trials.size() <= 20, !options.no_explain);
  for (const Trial& trial : trials) {
    trial.outputs.empty() ? replay.Run(trial)
                          : replay.Count(trial, JudgeGivenOutput(options, subject, trial));
  }
  const ExitCode code = replay.Finish();
  if (const auto exhibit = replay.exhibit()) WriteEvidence(options, subject, *exhibit);
  return code;
}

}  // namespace lanefuzz
