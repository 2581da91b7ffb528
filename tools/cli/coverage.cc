#include <fmt/core.h>

#include <cstdlib>

#include "fuzz/campaign/files.h"
#include "fuzz/corpus/llvm_cov.h"
#include "fuzz/triage/describe.h"
#include "testers/text/case_line.h"
#include "testers/worker/temporary_folder.h"
#include "tools/cli/corpus_arguments.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

struct Replayed {
  uint64_t cases = 0, failures = 0;
  std::map<std::string, std::string> lapses;  // by kernel
};

Replayed Run(const std::map<const Operator*, Holdings>& corpus, const Subject& subject,
             Backend& backend) {
  Replayed replayed;
  for (const Kernel* kernel : subject.kernels())
    replayed.lapses[kernel->name()] = "no meaningful case ran on it";
  for (const auto& [op, holdings] : corpus) {
    for (const Trial& trial : TrialsOf(*op, holdings, subject)) {
      bool ran = false;
      for (const Kernel* kernel : trial.kernels) {
        const Verdict verdict = backend.Check(*kernel, trial.c, {});
        ran |= verdict.kind != Kind::kSkip;
        if (verdict.kind != Kind::kSkip && !verdict.weak) replayed.lapses.erase(kernel->name());
        if (verdict.failed() && ++replayed.failures == 1) {
          PrintTo(stdout, "{}{}\n", DescribeFailure({kernel->name(), trial.c, verdict}),
                  Labelled("case", AbridgeCase(trial.c)));
        }
      }
      replayed.cases += ran ? 1 : 0;
    }
  }
  return replayed;
}

bool Meets(const Share& share, double goal, std::string_view what) {
  if (share.Percent() < goal)
    PrintTo(stderr, "lanefuzz: under {}% of {} are covered\n", goal, what);
  return share.Percent() >= goal;
}

}  // namespace

ExitCode Coverage(const Options& options) {
  const std::map<const Operator*, Holdings> corpus = ReadCorpora(options);
  const TemporaryFolder profiles;
  // With %c the counters live in the file, so a worker's forks share them and a crash loses none.
  setenv("LLVM_PROFILE_FILE", (profiles.path() / "%c%p.profraw").c_str(), 1);
  Subject subject(options);
  BackendSpec spec = subject.backend().spec();
  spec.plugin = subject.PluginFor("coverage");
  Backend backend(spec);
  if (FilesBelow(profiles.path()).empty()) {
    throw BadInput(
        "{} is not built for llvm-cov; use the built-in kernels, or a plug-in's NAME.coverage.so",
        subject.name());
  }
  const Replayed replayed = Run(corpus, subject, backend);
  const std::vector<FileCoverage> files = MeasureCoverage(spec.plugin, profiles.path());
  PrintTo(stdout, "{}{}cases: {}, failures: {}\n", options.missed ? MissedPlaces(files) : "",
          CoverageTable(files), replayed.cases, replayed.failures);
  const FileCoverage total = Total(files);
  const bool lines = Meets(total.lines, options.min_lines, "lines");
  const bool branches = Meets(total.branches, options.min_branches, "branches");
  if (replayed.failures > 0 || !lines || !branches) return kFindings;
  return subject.JudgeCleanRun(replayed.cases > 0, replayed.lapses);
}

}  // namespace lanefuzz
