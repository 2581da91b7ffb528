#include "tools/cli/minimize.h"

#include <fmt/core.h>

#include "fuzz/triage/describe.h"
#include "fuzz/triage/triage.h"
#include "tools/cli/case_arguments.h"
#include "tools/cli/evidence.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace fs = std::filesystem;

CaseOutcome RunOneCase(const Options& options, Subject& subject) {
  const std::vector<Trial> trials = ReadTrials(options, subject);
  if (options.raw.empty() && trials.size() > 1)
    throw BadInput("{} holds {} cases; give one", options.cases[0], trials.size());
  if (fs::is_directory(options.cases[0].substr(0, 255)))
    throw BadInput("{} is a folder; give one case or file", options.cases[0]);
  CaseOutcome outcome;
  for (const auto& [c, kernels, files, outputs] : trials) {
    if (outcome.passing.kernels.empty()) outcome.passing.c = c;
    for (const Kernel* kernel : kernels) {
      const Verdict verdict = subject.backend().Check(*kernel, c, {});
      if (verdict.failed()) return {Failure{kernel->name(), c, verdict}, {}, outcome.lapses};
      if (verdict.kind == Kind::kSkip) {
        PrintTo(stderr, "SKIP {}: {}\n", kernel->name(), verdict.summary);
        outcome.lapses[kernel->name()] = "it was skipped";
      }
      if (verdict.kind == Kind::kPass && c == outcome.passing.c)
        outcome.passing.kernels.push_back(kernel->name());
    }
  }
  return outcome;
}

ExitCode MinimizeCase(const Options& options) {
  Subject subject(options);
  const CaseOutcome outcome = RunOneCase(options, subject);
  if (subject.JudgeCleanRun(outcome.ran(), outcome.lapses) != kClean) return kNothingRan;
  if (!outcome.failure)
    throw BadInput("the case does not fail on any kernel of {}", subject.name());
  const Failure shrunk = Minimize(subject.backend(), *outcome.failure, subject.KnownBugs());
  PrintTo(stdout, "{}{}\n", DescribeFailure(shrunk),
          LineWithLongDataSaved(*subject.backend().FindKernel(shrunk.kernel), shrunk.c));
  return kClean;
}

}  // namespace lanefuzz
