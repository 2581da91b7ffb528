// tools/bench triage
#include <fmt/core.h>

#include <functional>
#include <mutex>

#include "fuzz/campaign/files.h"
#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/bench.h"
#include "tools/benchmarks/build.h"
#include "tools/benchmarks/run.h"
#include "tools/benchmarks/triage/truth.h"

namespace lanefuzz::bench {
namespace {

constexpr size_t kPlantedRuns = 100;
constexpr const char* kCasesInARun = "--runs=3000";
constexpr const char* kPlantedPlugin = "bazel-bin/tools/benchmarks/triage/planted.so";
constexpr const char* kLibraries[] = {"xnnpack", "onednn"};

struct Suspect {
  std::string name;
  uint64_t seed;
};

bool IsPlanted(const Suspect& suspect) { return suspect.name.starts_with("planted"); }

// An unaided campaign with one job. A failure that is left unsorted counts as a finding.
std::vector<Finding> FindingsOf(const Build& build, std::vector<std::string> options,
                                const std::vector<std::string>& variables = {}) {
  options.insert(options.end(), {"--no-seeds", "--no-known"});
  Report report = build.Fuzz(options, variables);
  for (const Failure& failure : report.unsorted) report.findings.push_back({.example = failure});
  return report.findings;
}

void PrintRow(const std::string& name, const Score& score, const std::vector<Finding>& findings,
              std::string more) {
  fmt::print("{:24} {:>4} {:>8} {:>7}/{:<2} {:>8.1f}%\n", name, score.bugs, score.findings,
             score.true_conditions, score.conditions,
             100 * score.ruled_out / std::max(score.passing, 1.0));
  if (score.remarks.empty()) return;
  for (const Finding& f : findings) {
    more += fmt::format("  finding {} {}: {}\n", NameOf(f.example.verdict.kind),
                        AbridgeCase(f.example.c),
                        f.scope.predicates.empty() ? "" : FormatPredicate(f.scope.predicates[0]));
  }
  fmt::print("{}{}", more, score.remarks);
}

Score ScorePlanted(const Build& build, const std::vector<Suspect>& suspects, PlantedTruth& truth,
                   int jobs, bool shows_rows) {
  Score total;
  std::mutex scoring;
  InParallel(suspects.size(), jobs, [&](size_t i) {
    const auto& [name, seed] = suspects[i];
    const TemporaryFolder folder;
    const std::string log = folder.path() / "log";
    WriteFile(log, std::string(planted::kMostFaults, '\0'));
    const std::vector<Finding> findings = FindingsOf(
        build, {"--plugin", kPlantedPlugin, kCasesInARun, fmt::format("--seed={}", seed % 1000)},
        {fmt::format("{}={}", planted::kSeedVariable, seed),
         fmt::format("{}={}", planted::kLogVariable, log)});
    const std::lock_guard lock(scoring);
    const planted::Plan plan = planted::DrawPlan(seed);
    const Score score = ScoreRun(findings, truth.For(plan, ReadFile(log)));
    total.Add(score);
    std::string faults;
    for (size_t f = 0; f < plan.faults.size(); ++f)
      faults += fmt::format("  fault {}: {}\n", f + 1, plan.faults[f].Describe());
    if (shows_rows) PrintRow(name, score, findings, faults);
  });
  return total;
}

Score ScoreLibrary(const std::string& name, const Options& options) {
  const Build build = Build::Current();
  const std::vector<Finding> findings =
      FindingsOf(build, {"--backend", name, fmt::format("--time={}", options.seconds),
                         fmt::format("--seed={}", options.seed)});
  static std::mutex scoring;
  const std::lock_guard lock(scoring);
  LibraryTruth truth(build.Library(name), build.BugsIn(name), options.seed);
  const Score score = ScoreRun(findings, truth.Get());
  PrintRow(name, score, findings, "");
  return score;
}

void AddShares(const std::string& prefix, const Score& score, Figures& figures) {
  figures.insert(figures.end(),
                 {{prefix + "right_count", 1.0 * score.right_runs / score.runs},
                  {prefix + "true_conditions", 1.0 * score.true_conditions / score.conditions},
                  {prefix + "ruled_out", score.ruled_out / score.passing}});
}

}  // namespace

Figures Triage(const Options& options) {
  std::vector<Suspect> suspects;
  for (size_t i = 0; i < kPlantedRuns; ++i) {
    const uint64_t seed = options.seed * uint64_t{1000} + i;
    suspects.push_back({fmt::format("planted-{}", seed), seed});
  }
  for (const char* library : kLibraries) suspects.push_back({library, 0});
  suspects = options.Choose(std::move(suspects));
  std::vector<Suspect> plantings = suspects;
  std::erase_if(plantings, std::not_fn(IsPlanted));

  fmt::print("{:24} {:>4} {:>8} {:>10} {:>9}\n", "run", "bugs", "findings", "true", "ruled out");
  Figures figures;
  if (!plantings.empty()) {
    PlantedTruth truth({Build::Current().File("testers/worker/worker"), kPlantedPlugin},
                       options.seed);
    const Score score = ScorePlanted(Build::Current(), plantings, truth, options.jobs, true);
    figures = {{"runs", score.runs}, {"conditions", score.conditions}};
    AddShares("", score, figures);
    if (const std::optional<Build> released = Build::Released())
      AddShares("released_", ScorePlanted(*released, plantings, truth, options.jobs, false),
                figures);
  }
  Score libraries;
  std::erase_if(suspects, IsPlanted);
  std::vector<Score> scores(suspects.size());
  InParallel(suspects.size(), options.jobs,
             [&](size_t i) { scores[i] = ScoreLibrary(suspects[i].name, options); });
  for (const Score& score : scores) libraries.Add(score);
  if (libraries.runs == 0) return figures;
  figures.insert(figures.end(),
                 {{"library_causes", libraries.bugs}, {"library_findings", libraries.findings}});
  AddShares("library_", libraries, figures);
  return figures;
}

}  // namespace lanefuzz::bench
