#include "tools/benchmarks/hunts.h"

#include <fmt/core.h>

#include <list>
#include <mutex>
#include <set>

#include "fuzz/triage/known_bugs.h"
#include "testers/text/case_line.h"
#include "testers/worker/backend.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/fault.h"
#include "tools/benchmarks/run.h"
#include "tools/benchmarks/search.h"

namespace lanefuzz::bench {
namespace {

std::string NameOf(const Fault& fault) { return "fault/" + fault.name; }
std::string NameOf(const KnownBug& bug) { return bug.backend + "/" + bug.Id(); }

// The released commit takes its libraries from bookworm.
std::vector<KnownBug> BugsOf(const std::string& library) {
  std::vector<KnownBug> bugs = Build::Current().BugsIn(library);
  std::erase_if(
      bugs, [](const KnownBug& bug) { return !bug.IsOn("x86_64") || !bug.IsIn("bookworm", ""); });
  return bugs;
}

// Runs a failure again with today's worker, so that both commits are judged by the same symptoms.
class Referee {
 public:
  explicit Referee(const std::string& library) : backend_(Build::Current().Library(library)) {}

  Failure Again(const Failure& failure) {
    const std::lock_guard lock(mutex_);
    const Kernel* kernel = backend_.FindKernel(failure.kernel);
    if (kernel == nullptr) throw std::runtime_error("there is no kernel " + failure.kernel);
    return {failure.kernel, failure.c, backend_.Check(*kernel, failure.c, {})};
  }

 private:
  std::mutex mutex_;
  Backend backend_;
};

std::vector<Failure> FailuresIn(const Report& report) {
  std::vector<Failure> failures = report.unsorted;
  for (const Finding& finding : report.findings) failures.push_back(finding.example);
  return failures;
}

Times HuntFault(const Fault& fault, Search search) {
  const TemporaryFolder folder;
  const auto plant = [&](const char* option, const std::string& mode) {
    search.options.insert(search.options.end(), {option, folder.path() / (mode + ".so")});
    Plant(fault, Workshop(mode, search.build.root), search.options.back());
  };
  search.options = {"--op", fault.op};
  plant("--plugin", "libfuzzer");
  if (search.build.root == Build::Current().root) plant("--unsanitized", "unsanitized");
  return {{NameOf(fault), search.Run().failure.processor}};
}

// The bugs are of one library and operator, and one search serves them all.
Times HuntBugs(const std::vector<KnownBug>& bugs, Referee& referee, Search search) {
  search.options = {"--backend", bugs[0].backend, "--op", std::string(bugs[0].c.op->name)};
  Times times;
  std::set<std::string> seen;
  search.Watch([&](const Report& report, Search::Moment now) {
    for (const Failure& failure : FailuresIn(report)) {
      if (!seen.insert(failure.kernel + FormatCase(failure.c)).second) continue;
      const Failure again = referee.Again(failure);
      for (const KnownBug& bug : bugs) {
        if (again.verdict.failed() && bug.scope.Covers(again))
          times.emplace(NameOf(bug), now.processor);
      }
    }
    return times.size() == bugs.size() || now.processor > search.seconds;
  });
  return times;
}

}  // namespace

Times Hunt::For(const std::vector<std::string>& names) const {
  const auto is_wanted = [&](const auto& item) {
    return std::ranges::count(names, NameOf(item)) > 0;
  };
  const Search search{.seed = seed, .seconds = limit, .build = build};
  std::vector<std::function<Times()>> searches;
  std::list<Referee> referees;
  for (const char* library : kHuntedLibraries) {
    std::map<std::string_view, std::vector<KnownBug>> by_operator;
    for (const KnownBug& bug : BugsOf(library)) {
      if (is_wanted(bug)) by_operator[bug.c.op->name].push_back(bug);
    }
    if (!by_operator.empty()) referees.emplace_back(library);
    for (const auto& [op, bugs] : by_operator)
      searches.emplace_back(std::bind_front(HuntBugs, bugs, std::ref(referees.back()), search));
  }
  for (const Fault& fault : FaultsOf(build.root)) {
    if (is_wanted(fault)) searches.emplace_back(std::bind_front(HuntFault, fault, search));
  }
  std::vector<Times> each(searches.size());
  InParallel(searches.size(), jobs, [&](size_t i) { each[i] = searches[i](); });
  Times all;
  for (Times& times : each) all.merge(times);
  std::erase_if(all, [&](const auto& row) { return row.second > limit; });
  return all;
}

std::vector<std::string> AllWithinReachOf(const Build& build) {
  std::vector<std::string> names;
  for (const Fault& fault : FaultsOf(build.root)) names.push_back(NameOf(fault));
  for (const char* library : kHuntedLibraries) {
    for (const KnownBug& bug : BugsOf(library)) {
      const std::string seeds = fmt::format("corpus/seeds/{}.txt", bug.c.op->name);
      if (exists(build.root / seeds)) names.push_back(NameOf(bug));
    }
  }
  return names;
}

}  // namespace lanefuzz::bench
