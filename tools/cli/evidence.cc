#include "tools/cli/evidence.h"

#include <fmt/core.h>

#include "testers/case/random.h"
#include "testers/reproducer/standalone.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"
#include "testers/triage/describe.h"
#include "tools/campaign/files.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

// The first kernel that fails, or else the first that passes.
std::optional<Failure> ChooseRun(Subject& subject, const std::vector<Trial>& trials) {
  std::optional<Failure> passing;
  for (const Trial& trial : trials) {
    for (const Kernel* kernel : trial.kernels) {
      Failure run{kernel->name(), trial.c, subject.backend().Check(*kernel, trial.c, {})};
      if (run.verdict.failed()) return run;
      if (run.verdict.kind == Kind::kSkip) {
        fmt::print(stderr, "SKIP {}: {}\n", run.kernel, run.verdict.summary);
      } else if (!passing) {
        passing = std::move(run);
      }
    }
  }
  return passing;
}

fs::path WriteStandalone(const Options& options, const Transcript& transcript) {
  const uint64_t hash =
      Hash(transcript.library + transcript.kernel->name() + FormatCase(transcript.c));
  const fs::path file = !options.out.empty()
                            ? options.out
                            : fmt::format("repro_{}_{:06x}.c", transcript.c.op->name, hash >> 40);
  if (file.extension() != ".c") throw BadInput("--out names a C file, so it must end in .c");
  const fs::path prefix =
      options.library_prefix.empty() ? fs::path() : fs::canonical(options.library_prefix);
  const std::string source = StandaloneSource(transcript, file.filename(), prefix);
  if (options.out.empty() && fs::exists(file) && ReadFile(file) != source)
    throw BadInput("{} exists and differs; remove it, or name a file with --out", file.string());
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  ReplaceFile(file, source);
  return file;
}

}  // namespace

ExitCode WriteEvidence(const Options& options, Subject& subject, const std::vector<Trial>& trials) {
  if (options.raw.empty() ? trials.size() > 1 : options.cases.size() > 1)
    throw BadInput("--standalone takes one case, and there are {}", trials.size());
  for (const Trial& trial : trials) RequireSmallEnough(trial.c);
  const std::optional<Failure> run = ChooseRun(subject, trials);
  if (!run) return subject.JudgeCleanRun(false, {});
  if (!run->verdict.failed())
    throw BadInput("the case does not fail on any kernel of {}", subject.name());
  const Backend& backend = subject.backend();
  const Transcript transcript =
      Transcribe(backend.spec(), *backend.FindKernel(run->kernel), run->c);
  if (!transcript.verdict.failed())
    throw BadInput("the case failed on {}, but not again in a process of its own", run->kernel);
  const fs::path file = WriteStandalone(options, transcript);
  fmt::print("{}{}\n", DescribeFailure({run->kernel, run->c, transcript.verdict}), file.string());
  return kFindings;
}

}  // namespace lanefuzz
