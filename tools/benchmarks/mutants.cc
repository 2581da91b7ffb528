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

// What the testers make of one mutant.
struct Fate {
  bool has_same_code = false;
  double seconds = kNever;         // that lanefuzz took
  std::optional<bool> grid, loop;  // nothing if the baselines have no test for it
};

// Nothing if it does not compile.
std::optional<Fate> FateOf(const Mutant& mutant, const Workshop& sanitized, const Workshop& plain,
                           const Options& options) {
  const Subject& subject = *mutant.subject;
  const auto object = plain.Compile(subject.unit, mutant.edits);
  if (!object) return std::nullopt;
  if (ReadFile(*object) == ReadFile(plain.Compile(subject.unit, subject.edits).value()))
    return Fate{.has_same_code = true};
  const TemporaryFolder folder;
  const std::string plugin = folder.path() / "mutant.so", twin = folder.path() / "twin.so";
  LinkAlone(subject, sanitized.Compile(subject.unit, mutant.edits).value(), sanitized, plugin);
  LinkAlone(subject, *object, plain, twin);
  try {
    const Search search{{"--plugin", plugin, "--unsanitized", twin}, options.seed, options.seconds};
    return Fate{.seconds = search.Run().failure.wall,
                .grid = BaselineFinds(plugin),
                .loop = BaselineFinds(plugin, "", options.seconds)};
  } catch (const Search::Refusal&) {
    return Fate{.seconds = 0, .grid = true, .loop = true};  // no tester could miss that
  }
}

}  // namespace

Figures Mutants(const Options& options) {
  const Workshop sanitized("libfuzzer"), plain("unsanitized");
  RequireQuietBaselines(1);
  const std::vector<Subject> subjects = SubjectsOf(sanitized, options.jobs);
  std::vector<Mutant> mutants = MutantsOf(subjects);
  const std::map<std::string, std::string> reasons = ReadReasons(mutants);
  std::erase_if(mutants, [&](const Mutant& m) { return m.is_fresh != options.fresh; });

  std::atomic<size_t> compiled = 0, killed = 0, equivalent = 0;
  std::atomic<size_t> grid_killed = 0, loop_killed = 0, untested = 0;
  constexpr const char* kRow = "{:17} {:8} {:8} {}{}\n";
  const auto judge = [&](const Mutant& mutant) {
    const std::optional<Fate> fate = FateOf(mutant, sanitized, plain, options);
    if (!fate) return;
    const bool has_reason = reasons.contains(mutant.name);
    std::string verdict = "SURVIVED";
    if (fate->seconds != kNever) {
      ++killed;
      verdict = fmt::format("killed in {:.2f} s", fate->seconds);
    } else if (fate->has_same_code || (has_reason && fate->grid != true && fate->loop != true)) {
      ++equivalent;
      verdict = has_reason ? "equivalent" : "same code";
    }
    ++compiled;
    grid_killed += fate->grid == true ? 1 : 0;
    loop_killed += fate->loop == true ? 1 : 0;
    untested += !fate->grid && (verdict == "SURVIVED" || fate->seconds != kNever) ? 1 : 0;
    const bool refuted = has_reason && verdict != "equivalent";
    const auto word = [&](std::optional<bool> found) {
      return fate->has_same_code ? "" : WordFor(found);
    };
    fmt::print(kRow, verdict, word(fate->grid), word(fate->loop), mutant.name,
               refuted ? "\n  so its reason is wrong: " + reasons.at(mutant.name) : "");
  };

  fmt::print(kRow, "lanefuzz", "grid", "loop", "mutant", "");
  // A sample counts only those that compile, so more are drawn in place of the others.
  const std::vector<Mutant> order = options.Ordered(mutants);
  const size_t wanted = options.sample.value_or(order.size());
  for (size_t drawn = 0; compiled < wanted && drawn < order.size();) {
    const size_t count = std::min(wanted - compiled, order.size() - drawn);
    InParallel(count, options.jobs, [&](size_t i) { judge(order[drawn + i]); });
    drawn += count;
  }
  return {{"mutants", compiled},        {"killed", killed},
          {"equivalent", equivalent},   {"baseline_killed", grid_killed},
          {"loop_killed", loop_killed}, {"baseline_untested", untested},
          {"population", order.size()}};
}

}  // namespace lanefuzz::bench
