// tools/bench campaign
#include <fmt/core.h>

#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/bench.h"
#include "tools/benchmarks/hunts.h"
#include "tools/benchmarks/run.h"
#include "tools/benchmarks/statistics.h"

namespace lanefuzz::bench {
namespace {

constexpr const char* kSlowest = "tools/benchmarks/slowest.txt";
constexpr size_t kChosen = 30;
constexpr uint32_t kSeedOfChoice = 1, kTimedSeeds = 3;
constexpr double kLimitsInALongRun = 20;  // ten minutes, unless --seconds says otherwise

struct Part {
  std::string name;  // a figure's, or one of the slowest
};

Build ReleasedBuild() {
  if (const std::optional<Build> released = Build::Released()) return *released;
  throw BadInput("this needs the released commit, and LANEFUZZ_RELEASED is empty");
}

Figures ChooseSlowest(const Options& options) {
  const Build released = ReleasedBuild();
  const std::vector<std::string> names = AllWithinReachOf(released);
  const Times times = Hunt{released, kSeedOfChoice, options.seconds, options.jobs}.For(names);
  std::vector<std::pair<std::string, double>> rows(times.begin(), times.end());
  std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second; });
  rows.resize(std::min(rows.size(), kChosen));
  for (const auto& [name, seconds] : rows) fmt::print("{}  # {:.2f} s\n", name, seconds);
  return {{"tried", names.size()}, {"found", times.size()}};
}

void MeasureSpeedup(const std::vector<std::string>& names, const Options& options,
                    Figures& figures) {
  const Build builds[] = {ReleasedBuild(), Build::Current()};
  std::map<std::string, std::vector<double>> seconds[2];
  double misses[2] = {};
  for (uint32_t i = 1; i <= kTimedSeeds; ++i) {
    for (size_t b = 0; b < 2; ++b) {
      const Times times =
          Hunt{builds[b], options.seed * kTimedSeeds + i, options.seconds, options.jobs}.For(names);
      misses[b] += names.size() - times.size();
      for (const std::string& name : names)
        seconds[b][name].push_back(times.contains(name) ? times.at(name) : options.seconds);
    }
  }
  fmt::print("{:52} {:>10} {:>10} {:>8}\n", "processor time to find", "released", "now", "speedup");
  std::vector<double> speedups;
  for (const std::string& name : names) {
    const double before = GeometricMean(seconds[0][name]), now = GeometricMean(seconds[1][name]);
    fmt::print("{:52} {:8.2f} s {:8.2f} s {:7.1f}x\n", name, before, now, before / now);
    speedups.push_back(before / now);
  }
  figures.insert(figures.end(), {{"speedup", GeometricMean(speedups)},
                                 {"misses", misses[1]},
                                 {"released_misses", misses[0]}});
}

// Of the samples that `perf` takes in all the campaign's processes, those in the library's own
// file.
void MeasureLibraryShare(const Options& options, Figures& figures) {
  const TemporaryFolder folder;
  const std::string samples = folder.path() / "perf.data";
  Build::Current().Fuzz(
      {"--backend=xnnpack", "--no-large", fmt::format("--time={}", 2 * options.seconds),
       fmt::format("--seed={}", options.seed)},
      {}, {"perf", "record", "--freq=499", "--no-buildid", "--output", samples, "--"});
  const std::string table = Run({"perf", "report", "--input", samples, "--sort=dso", "--stdio",
                                 "--quiet", "--percent-limit=1"})
                                .Checked();
  fmt::print("processor time in a campaign on XNNPACK\n{}\n", table.substr(0, table.find("\n\n")));
  double percent = 0;
  for (const std::string_view row : Split(table, '\n')) {
    if (row.find("libXNNPACK") != std::string_view::npos) percent += std::stod(std::string(row));
  }
  figures.emplace_back("library_share", percent / 100);
}

void MeasureTriageShare(const Options& options, Figures& figures) {
  std::vector<double> shares(std::size(kHuntedLibraries)), unfinished(shares);
  InParallel(shares.size(), options.jobs, [&](size_t i) {
    const Stopwatch stopwatch;
    const Report report =
        Build::Current().Fuzz({"--backend", kHuntedLibraries[i], "--no-seeds", "--no-known",
                               fmt::format("--time={}", kLimitsInALongRun * options.seconds),
                               fmt::format("--seed={}", options.seed)});
    shares[i] = report.triage_seconds / stopwatch.Seconds();
    unfinished[i] =
        report.unsorted.size() + std::ranges::count(report.findings, true, &Finding::unshrunk);
    fmt::print("{}: {} cases, and {:.0f} s of triage for {} findings; {} unshrunk\n",
               kHuntedLibraries[i], report.cases, report.triage_seconds, report.findings.size(),
               unfinished[i]);
  });
  figures.insert(figures.end(), {{"triage_share", std::ranges::max(shares)},
                                 {"unshrunk", std::ranges::max(unfinished)}});
}

}  // namespace

Figures Campaign(const Options& options) {
  if (options.chooses) return ChooseSlowest(options);
  std::vector<Part> parts = {{"library_share"}, {"triage_share"}};
  ForEachLine(ReadFile(kSlowest), kSlowest,
              [&](std::string_view line) { parts.push_back({std::string(Words(line)[0])}); });
  std::vector<std::string> names;
  for (const Part& part : options.Choose(parts)) names.push_back(part.name);
  const bool wants_library = std::erase(names, "library_share") > 0;
  const bool wants_triage = std::erase(names, "triage_share") > 0;
  Figures figures;
  if (!names.empty()) MeasureSpeedup(names, options, figures);
  if (wants_library) MeasureLibraryShare(options, figures);
  if (wants_triage) MeasureTriageShare(options, figures);
  return figures;
}

}  // namespace lanefuzz::bench
