// tools/bench faults
#include <fmt/core.h>

#include "testers/case/validity.h"
#include "testers/text/case_line.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/bench.h"
#include "tools/benchmarks/fault.h"
#include "tools/benchmarks/run.h"
#include "tools/benchmarks/search.h"
#include "tools/benchmarks/statistics.h"

namespace lanefuzz::bench {
namespace {

constexpr int kSeeds = 3;

// What one engine makes of one fault.
struct Trial {
  double seconds = kNever;  // the median
  double slowest = kNever;
  std::optional<Case> shrunk;
};

Trial Try(Search search, const Options& options) {
  Trial trial;
  std::vector<double> seconds;
  for (int i = 0; i < kSeeds; ++i) {
    search.seed = options.seed * kSeeds + i;
    search.seconds = options.seconds;
    search.shrinks = search.shrinks && !trial.shrunk;
    const Search::Result result = search.Run();
    seconds.push_back(result.failure.wall);
    if (search.shrinks) trial.shrunk = result.shrunk;
  }
  trial.seconds = Median(seconds);
  trial.slowest = *std::max_element(seconds.begin(), seconds.end());
  return trial;
}

void Summarize(const std::string& prefix, const std::vector<Trial>& trials, double limit,
               Figures& figures) {
  std::vector<double> seconds;
  double found = 0, slowest = 0;
  for (const Trial& trial : trials) {
    seconds.push_back(trial.seconds);
    found += trial.seconds <= limit ? 1 : 0;
    slowest = std::max(slowest, trial.seconds);
  }
  figures.insert(figures.end(), {{prefix + "found", found},
                                 {prefix + "median_seconds", Median(seconds)},
                                 {prefix + "slowest_seconds", slowest}});
}

// Neither AFL++ nor the baseline runs under an emulator.
Figures EmulatedFaults(const std::vector<Fault>& faults, const Options& options) {
  const Workshop workshop("libfuzzer");
  std::vector<Trial> trials(faults.size());
  InParallel(faults.size(), options.jobs, [&](size_t i) {
    const TemporaryFolder folder;
    const std::filesystem::path plugin = folder.path() / "faulty.so";
    Plant(faults[i], workshop, plugin);
    trials[i] = Try({{"--plugin", plugin, "--op", faults[i].op, "--arch", options.arch}}, options);
    fmt::print("{:28} {:.2f} s ({:.2f})\n", faults[i].name, trials[i].seconds, trials[i].slowest);
  });
  Figures figures = {{"planted", faults.size()}};
  Summarize("", trials, options.seconds, figures);
  return figures;
}

}  // namespace

Figures Faults(const Options& options) {
  std::vector<Fault> faults = FaultsOf(".");
  std::erase_if(faults, [&](const Fault& fault) { return fault.arch != options.arch; });
  faults = options.Choose(std::move(faults));
  if (!options.arch.empty()) return EmulatedFaults(faults, options);
  const Workshop for_libfuzzer("libfuzzer"), unsanitized("unsanitized"), for_afl("afl");
  RequireQuietBaselines(options.seconds);

  std::vector<Trial> libfuzzer(faults.size()), afl(faults.size());
  std::vector<std::optional<bool>> baseline(faults.size()), loop(faults.size());
  constexpr const char* kRow = "{:28} {:14} {:>15} {:>15} {:9} {:9} {}\n";
  fmt::print(kRow, "fault", "kind", "libFuzzer (max)", "AFL++ (max)", "grid", "loop",
             "shrunk case");
  InParallel(faults.size(), options.jobs, [&](size_t i) {
    const Fault& fault = faults[i];
    const TemporaryFolder folder;
    const std::string plugin = folder.path() / "faulty.so", twin = folder.path() / "twin.so";
    Plant(fault, for_libfuzzer, plugin);
    Plant(fault, unsanitized, twin);
    libfuzzer[i] = Try(
        {.options = {"--plugin", plugin, "--unsanitized", twin, "--op", fault.op}, .shrinks = true},
        options);
    baseline[i] = BaselineFinds(plugin, fault.op);
    loop[i] = BaselineFinds(plugin, fault.op, options.seconds);
    Plant(fault, for_afl, plugin);
    afl[i] = Try({{"--plugin", plugin, "--op", fault.op, "--engine=afl"}}, options);
    const auto times = [](const Trial& t) {
      return fmt::format("{:.2f} s ({:.2f})", t.seconds, t.slowest);
    };
    fmt::print(kRow, fault.name, fault.kind, times(libfuzzer[i]), times(afl[i]),
               WordFor(baseline[i]), WordFor(loop[i]),
               libfuzzer[i].shrunk ? AbridgeCase(*libfuzzer[i].shrunk) : "");
  });

  Figures figures = {{"planted", faults.size()},
                     {"baseline_found", std::count(baseline.begin(), baseline.end(), true)}};
  Summarize("", libfuzzer, options.seconds, figures);
  Summarize("afl_", afl, options.seconds, figures);
  figures.emplace_back("baseline_untested",
                       std::count(baseline.begin(), baseline.end(), std::nullopt));
  figures.emplace_back("loop_found", std::count(loop.begin(), loop.end(), true));
  std::vector<double> fields, elements;
  for (const Trial& trial : libfuzzer) {
    if (!trial.shrunk) continue;
    fields.push_back(Words(FormatCase(*trial.shrunk)).size() - 1);
    elements.push_back(Measure(*trial.shrunk).elements);
  }
  if (fields.empty()) return figures;
  figures.insert(figures.end(), {{"median_shrunk_fields", Median(fields)},
                                 {"median_shrunk_elements", Median(elements)}});
  return figures;
}

}  // namespace lanefuzz::bench
