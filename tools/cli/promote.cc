#include <fmt/core.h>

#include "fuzz/campaign/files.h"
#include "fuzz/reproducer/test_source.h"
#include "fuzz/triage/crop.h"
#include "fuzz/triage/describe.h"
#include "fuzz/triage/triage.h"
#include "testers/case/random.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"
#include "tools/cli/installation.h"
#include "tools/cli/minimize.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

fs::path TestFolder(const Options& options) {
  if (options.to.empty()) {
    if (!options.plugin.empty() || IsPackaged())
      throw BadInput("add --to DIR, the folder of your project that is to hold the test");
    return CorpusRoot() / "regressions";
  }
  RequireFolder("--to", options.to);
  return options.to;
}

// BACKEND_[ARCH_][SUITE_], from which the build finds the plug-in.
std::string NamePrefix(const Options& options, const Subject& subject) {
  std::string prefix = options.plugin.empty() ? options.backend + "_" : "plugin_";
  for (const std::string& word : {subject.platform().arch(), subject.origin().suite}) {
    if (!word.empty() && word != kPlainArchitecture && word != kSuites[0]) prefix += word + "_";
  }
  return prefix;
}

void WriteTest(const Options& options, const Subject& subject, const fs::path& folder,
               const Regression& regression, std::string_view label) {
  constexpr size_t kMostSpelled = 4096;
  if (const size_t count = CountSpelled(regression.c); count > kMostSpelled)
    throw BadInput("the case spells out {} elements, and a test may hold {}", count, kMostSpelled);
  const uint64_t hash = Hash(regression.kernels[0] + FormatCase(regression.c));
  const std::string name = fmt::format("{}{}_{}_{:06x}_test", NamePrefix(options, subject),
                                       regression.c.op->name, label, hash >> 40);
  const fs::path file = folder / (name + ".cc");
  const std::string source = TestSource(regression);
  if (fs::exists(file) && ReadFile(file) != source) {
    throw BadInput("{} exists and differs; remove it to have it written again", file.string());
  }
  fs::create_directories(folder);
  ReplaceFile(file, source);
  if (options.to.empty())
    return PrintTo(stdout, "{}\n//corpus/regressions:{}\n", fs::proximate(file).string(), name);
  PrintTo(stdout, "{}{}{}{}\n",
          Labelled("to run it", "name its folder in your build, as docs/plugins.md shows, then"),
          Labelled("with CMake", "cmake --build build && ctest --test-dir build -R " + name),
          Labelled("with Bazel", "bazel test //..."), file.string());
}

}  // namespace

ExitCode Promote(const Options& options) {
  const fs::path folder = TestFolder(options);
  if (options.expected && options.plugin.empty() && options.backend == "builtin")
    throw BadInput("--expected is for a bug in an outside library");
  Subject subject(options);
  CaseOutcome outcome = RunOneCase(options, subject);
  if (subject.JudgeCleanRun(outcome.ran(), outcome.lapses) != kClean) return kNothingRan;
  if (options.passing) {
    if (outcome.failure)
      throw BadInput("the case still fails on {}; leave out --passing", outcome.failure->kernel);
    outcome.passing.symptom = "A case whose bug has been fixed.";
    WriteTest(options, subject, folder, outcome.passing, "fixed");
    return kClean;
  }
  if (!outcome.failure)
    throw BadInput("the case does not fail on any kernel of {}; if its bug is fixed, add --passing",
                   subject.name());
  const Failure shrunk = Minimize(subject.backend(), *outcome.failure, subject.KnownBugs());
  const std::string_view kind = NameOf(shrunk.verdict.kind);
  PrintTo(stdout, "{}{}", DescribeFailure(shrunk), Labelled("case", AbridgeCase(shrunk.c)));
  WriteTest(options, subject, folder,
            {shrunk.c,
             {shrunk.kernel},
             fmt::format("{}: {}.", kind, shrunk.verdict.summary),
             options.expected},
            kind);
  return kClean;
}

}  // namespace lanefuzz
