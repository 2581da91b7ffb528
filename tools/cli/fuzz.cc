#include <fmt/chrono.h>
#include <sched.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <random>
#include <set>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/ruled_out.h"
#include "fuzz/report/summary.h"
#include "fuzz/report/wording.h"
#include "tools/cli/case_arguments.h"
#include "tools/cli/installation.h"
#include "tools/cli/streams.h"
#include "tools/cli/subject.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

constexpr double kDefaultSeconds = 60;

int CountCores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return CPU_COUNT(&cores);
}

// A new one each time, so that no run is helped by an earlier one unless it asks to be.
fs::path DefaultFolder() {
  return fmt::format("lanefuzz-out/{:%Y%m%d-%H%M%S}-{}", fmt::localtime(std::time(nullptr)),
                     getpid());
}

Engine ChooseEngine(const Options& options, const Subject& subject) {
  const bool is_afl = options.engine == "afl";
  if (is_afl && !options.run_under.empty()) throw BadInput("--run-under works with libFuzzer only");
  Engine engine{is_afl ? Engine::kAfl : Engine::kLibFuzzer,
                subject.Program(fmt::format("//fuzz:{}_target", options.engine)),
                is_afl ? BuiltFile("//fuzz:afl_mutator.so") : "",
                subject.PluginFor(options.engine),
                options.no_mutator,
                options.no_features,
                options.no_large};
  if (subject.platform().TakesTurns()) engine.unsanitized = subject.Unsanitized();
  return engine;
}

CampaignPlan MakePlan(const Options& options, const Subject& subject) {
  if (options.time && std::isnan(*options.time)) throw BadInput("--time is not a number");
  return {
      .engine = ChooseEngine(options, subject),
      .kernels = subject.kernels(),
      .kernel_glob = options.kernel,
      .budget = {options.runs ? options.time : options.time.value_or(kDefaultSeconds), options.runs,
                 options.jobs.value_or(CountCores())},
      .seed = options.seed.value_or(std::random_device()()),
      .known_bugs = subject.KnownBugs(),
      .seeds = options.no_seeds ? std::nullopt : std::optional(CorpusRoot() / "seeds"),
  };
}

// Leaves the plan only the kernels that take one of the cases, and the known bugs of those.
void StayAround(std::vector<Trial> trials, const Subject& subject, CampaignPlan& plan) {
  std::set<const Kernel*> concerned;
  for (Trial& trial : trials) {
    std::erase_if(trial.kernels, [&](const Kernel* k) { return !k->Exclusion(trial.c).empty(); });
    if (trial.kernels.empty()) {
      PrintTo(stderr, "lanefuzz: no kernel of {} takes {}\n", subject.name(),
              AbridgeCase(trial.c, trial.files));
      continue;
    }
    concerned.insert(trial.kernels.begin(), trial.kernels.end());
    for (auto& [key, path] : trial.files) path = fs::absolute(path);
    std::string& lines = plan.centres[trial.c.op] += FormatCase(trial.c, trial.files) + "\n";
    if (lines.size() > sizeof SharedJob::centres.chars)
      throw BadInput("--around takes at most 1 MiB of lines for {}", trial.c.op->name);
  }
  std::erase_if(plan.kernels, [&](const Kernel* k) { return !concerned.contains(k); });
  std::erase_if(plan.known_bugs, [&](auto& bug) { return !plan.centres.contains(bug.scope.op); });
  plan.seeds.reset();
}

// Of this run alone: what an earlier one did makes up for nothing.
ExitCode JudgeRun(const Subject& subject, const std::vector<KernelReport>& before,
                  const Report& report) {
  bool ran = false;
  std::map<std::string, std::string> lapses;
  for (size_t i = 0; i < report.kernels.size(); ++i) {
    const KernelReport& row = report.kernels[i];
    const uint64_t cases = row.cases - (i < before.size() ? before[i].cases : 0);
    const uint64_t weak = row.weak - (i < before.size() ? before[i].weak : 0);
    ran |= cases > 0;
    if (cases == weak)
      lapses[row.name] = cases > 0 ? "it saw only weak cases" : "it never ran; " + row.Skips();
  }
  return subject.JudgeCleanRun(ran, lapses);
}

}  // namespace

ExitCode Fuzz(const Options& options) {
  Subject subject(options, Subject::kForSearch);
  CampaignPlan plan = MakePlan(options, subject);
  if (!options.cases.empty()) StayAround(ReadTrials(options, subject), subject, plan);
  if (plan.kernels.empty()) return subject.JudgeCleanRun(false, {});
  const fs::path out = options.out.empty() ? DefaultFolder() : fs::path(options.out);
  const CampaignFolder folder(out);
  Report report = folder.Load().value_or(Report{.backend = subject.name()});
  if (report.backend != subject.name()) {
    throw BadInput("{} holds a campaign on {}, not {}; choose another --out", out.string(),
                   report.backend, subject.name());
  }
  report.library = subject.backend().library();
  report.version = subject.Version();
  report.package = subject.origin().package;
  report.suite = subject.origin().suite;
  report.engine = options.engine;
  report.repro = subject.ReproCommand();
  report.seed = plan.seed;
  report.unaided = report.unaided && options.no_known && options.no_seeds && plan.centres.empty();
  const std::vector<KernelReport> before = report.kernels;

  PrintTo(stderr, "fuzzing {} of {} with {}, {}, seed {}, in {}\n",
          Counted(plan.kernels.size(), "kernel"), report.backend, report.engine,
          Counted(plan.budget.jobs, "job"), plan.seed, out.string());
  try {
    RunCampaign(plan, subject.backend(), folder, report);
    MarkRuledOut(plan.kernels, report);
    folder.Publish(report);
  } catch (const std::runtime_error&) {
    if (report.cases > 0) PrintTo(stdout, "{}", Summary(report));
    throw;
  }
  PrintTo(stdout, "{}reports: {} {}\n", Summary(report), (out / "report.json").string(),
          (out / "report.html").string());
  return report.CountNew() > 0 ? kFindings : JudgeRun(subject, before, report);
}

}  // namespace lanefuzz
