// tools/bench mutants
#include <fmt/core.h>

#include <atomic>
#include <map>

#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/bench.h"
#include "tools/benchmarks/population.h"
#include "tools/benchmarks/run.h"
#include "tools/benchmarks/search.h"

namespace lanefuzz::bench {
namespace {

constexpr const char* kReasons = "tools/benchmarks/equivalent_mutants.txt";

// By the mutant's name.
std::map<std::string, std::string> ReadReasons(const std::vector<Mutant>& mutants) {
  std::map<std::string, std::string> reasons;
  std::string reason;
  ForEachLine(ReadFile(kReasons), kReasons, [&](std::string_view line) {
    const std::string text(Trimmed(line));
    if (text.starts_with("because ")) {
      reason = text;
    } else if (reason.empty()) {
      throw BadInput("a mutant needs a line above it that starts with `because`");
    } else {
      reasons[text] = reason;
    }
  });
  std::string stale;
  for (const auto& [name, _] : reasons) {
    if (std::ranges::count(mutants, name, &Mutant::name) > 0) continue;
    stale += "\n  " + name;
    for (const Mutant& mutant : mutants) {
      if (mutant.name.ends_with(name.substr(name.find(' '))))
        stale += "\n    is now " + mutant.name;
    }
  }
  if (!stale.empty()) throw BadInput("{} has mutants that are no longer made:{}", kReasons, stale);
  return reasons;
}

bool HasTheSameCode(const Mutant& mutant, const Workshop& workshop) {
  const auto code = [&](const Edits& edits) {
    return ReadFile(workshop.Compile(mutant.unit, edits, Workshop::kPlain).value());
  };
  return code(mutant.original) == code(mutant.mutated);
}

}  // namespace

Figures Mutants(const Options& options) {
  const Workshop workshop("libfuzzer");
  const Population population(workshop, options.jobs);
  const std::map<std::string, std::string> reasons = ReadReasons(population.mutants);

  std::atomic<size_t> compiled = 0, killed = 0, equivalent = 0, baseline_killed = 0;
  const auto judge = [&](const Mutant& mutant) {
    const auto object = workshop.Compile(mutant.unit, mutant.mutated);
    if (!object) return;
    const TemporaryFolder folder;
    const std::string plugin = folder.path() / "mutant.so";
    Objects objects = population.empty_tables;
    objects[mutant.unit] = *object;
    workshop.Link(objects, plugin);

    const double seconds =
        Search{{"--plugin", plugin}, options.seed, options.seconds}.Run().failure.wall;
    const bool by_baseline = BaselineFinds(plugin) == true;
    const bool has_reason = reasons.contains(mutant.name);
    std::string verdict = "SURVIVED";
    if (seconds != kNever) {
      ++killed;
      verdict = fmt::format("killed in {:.2f} s", seconds);
    } else if (!by_baseline && (has_reason || HasTheSameCode(mutant, workshop))) {
      ++equivalent;
      verdict = has_reason ? "equivalent" : "same code";
    }
    ++compiled;
    baseline_killed += by_baseline ? 1 : 0;
    const bool refuted = has_reason && verdict != "equivalent";
    fmt::print("{:17} {:9} {}{}\n", verdict, by_baseline ? "killed" : "survived", mutant.name,
               refuted ? "\n  so its reason is wrong: " + reasons.at(mutant.name) : "");
  };
  fmt::print("{:17} {:9} {}\n", "lanefuzz", "baseline", "mutant");
  // A sample counts only those that compile, so more are drawn in place of the others.
  const std::vector<Mutant> order = options.Ordered(population.mutants);
  const size_t wanted = options.sample.value_or(order.size());
  for (size_t drawn = 0; compiled < wanted && drawn < order.size();) {
    const size_t count = std::min(wanted - compiled, order.size() - drawn);
    InParallel(count, options.jobs, [&](size_t i) { judge(order[drawn + i]); });
    drawn += count;
  }
  return {{"mutants", compiled},
          {"killed", killed},
          {"equivalent", equivalent},
          {"baseline_killed", baseline_killed}};
}

}  // namespace lanefuzz::bench
