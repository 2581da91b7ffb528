#include "fuzz/campaign/campaign.h"

#include <algorithm>
#include <csignal>
#include <thread>

#include "fuzz/campaign/deadline.h"
#include "fuzz/campaign/input_pool.h"
#include "fuzz/campaign/job.h"
#include "fuzz/campaign/progress.h"
#include "fuzz/campaign/resume.h"
#include "fuzz/campaign/sorting.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kPollPeriod = 4ms, kSlowPollPeriod = 16ms;
constexpr int kMostEngineFailures = 3;  // in a row, in one group

volatile std::sig_atomic_t interrupted = 0;
struct Interruption {};
struct PastDeadline {};

Turns TurnsOf(const Engine& engine) {
  if (!engine.unsanitized) return Turns::kNone;
  return engine.unsanitized->plugin == engine.plugin ? Turns::kOfPrebuilt : Turns::kOfInstrumented;
}

// One thread does it all. A job that ends in a failure keeps its place until that is sorted, and
// while sorting waits for a kernel, the other jobs are tended.
class Campaign {
 public:
  Campaign(const CampaignPlan& plan, Backend& backend, const CampaignFolder& folder, Report& report)
      : plan_(plan),
        backend_(backend),
        folder_(folder),
        report_(report),
        state_(report),
        groups_(GroupsOf(plan.kernels, plan.kernel_glob, plan.centres)),
        schedule_(groups_, plan.budget, TurnsOf(plan.engine)),
        jobs_(plan.budget.jobs),
        engine_failures_(groups_.size()),
        random_(plan.seed),
        progress_(plan.budget, state_),
        sorting_(backend, {backend, plan.engine.unsanitized, [this] { TendWhileChecking(); }},
                 state_, progress_) {
    backend_.WhileChecking([this] { TendWhileChecking(); });
  }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign() { backend_.WhileChecking(nullptr); }

  void Run() {
    try {
      Prepare();
      Search();
      FinishFindings(std::nullopt);
      report_.interrupted = false;
    } catch (const PastDeadline&) {
      report_.interrupted = false;
    } catch (const Interruption&) {
      report_.interrupted = true;
    } catch (const std::exception&) {
      StopJobs();
      Save();
      throw;
    }
    StopJobs();
    Save();
    for (const std::unique_ptr<Job>& job : jobs_) {
      if (job) Harvest(*job);
    }
  }

 private:
  // A report can take longer to write than a slice takes to run.
  void Save() {
    const Clock::time_point start = Clock::now();
    state_.WriteTo(report_);
    folder_.Save(report_);
    is_saved_ = true;
    next_save_ = start + 50 * (Clock::now() - start);
  }

  void Prepare() {
    report_.interrupted = true;  // until the end, in case that never comes
    for (const Kernel* kernel : plan_.kernels) {
      ListKernel(*kernel, state_.tallies);
      if (!kernel->runnable()) continue;
      const Operator& op = *kernel->op;
      if (!pools_.contains(&op)) {
        InputPool& pool = pools_.try_emplace(&op, op, folder_.Corpus(op)).first->second;
        for (const std::string& input : plan_.seeds&& op.declaration.empty()
                                            ? ReadCorpus(*plan_.seeds, op)
                                            : std::vector<std::string>{}) {
          pool.Add(input);
        }
      }
      pools_.at(&op).PlanSweep(*kernel, plan_.centres.empty() ? "" : plan_.centres.at(&op));
    }
    RefreshFindings(backend_, plan_.known_bugs, state_);
    progress_.Sample({});
    Save();
    for (const Failure& failure : std::vector(state_.waiting)) {
      if (KernelOf(backend_, failure) != nullptr) Sort(failure);
    }
    FinishFindings(ShareOfTime());
    schedule_.Extend(Now());
  }

  void Search() {
    is_searching_ = true;
    while (true) {
      RecheckSamples();
      Tend();
      const auto failed = std::find_if(jobs_.begin(), jobs_.end(),
                                       [](const auto& job) { return job && job->is_stopped(); });
      if (failed != jobs_.end()) {
        Settle(*failed);
      } else if (std::any_of(jobs_.begin(), jobs_.end(),
                             [](auto& job) { return job != nullptr; })) {
        std::this_thread::sleep_for(IsAnyDue() ? kPollPeriod : kSlowPollPeriod);
      } else {
        break;
      }
    }
    RecheckSamples();
    is_searching_ = false;
  }

  double Now() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }
  // Only a failure, or a count of cases, ends a job before its time.
  bool IsAnyDue() const {
    const double soon = Now() + std::chrono::duration<double>(kSlowPollPeriod).count();
    return plan_.budget.cases || std::ranges::any_of(jobs_, [&](const std::unique_ptr<Job>& job) {
             return job && job->slice().start + job->slice().seconds < soon;
           });
  }

  const KernelGroup& GroupOf(const Job& job) const { return groups_[job.slice().group]; }

  void StopIfDue() const {
    if (interrupted != 0) throw Interruption{};
    if (plan_.budget.seconds && Now() > LatestCheck(*plan_.budget.seconds)) throw PastDeadline{};
  }

  void TendWhileChecking() {
    StopIfDue();
    if (Clock::now() - tended_ < kPollPeriod) return;
    // With one job, what happens next must not depend on how long a check takes.
    is_searching_&& jobs_.size() > 1 ? Tend() : ShowProgress();
  }

  // Runs no kernel, so it can be called from within a check.
  void Tend() {
    StopIfDue();
    std::set<const Operator*> held;  // their engines would only find the same failure again
    for (std::unique_ptr<Job>& job : jobs_) {
      if (job && !job->is_stopped() && job->HasEnded()) Finish(job);
      if (job && job->is_stopped()) held.insert(GroupOf(*job).op);
    }
    for (size_t i = 0; i < jobs_.size(); ++i) {
      if (jobs_[i]) continue;
      if (const std::optional<Slice> slice = schedule_.Take(Now(), held)) Launch(i, *slice);
    }
    if (!is_saved_ && Clock::now() >= next_save_) Save();
    ShowProgress();
  }

  void Launch(size_t index, const Slice& slice) {
    const KernelGroup& group = groups_[slice.group];
    auto job = std::make_unique<Job>(plan_.engine, backend_, group, slice, state_.findings);
    InputPool& pool = pools_.at(group.op);
    if (slice.is_sanitized) {
      pool.Open(group.variant, random_, job->shared().first_inputs);
      job->Start(folder_.StartWork(*group.op, index), random_.Next());
    } else {
      pool.Resume(group.variant, random_, job->shared().first_inputs, job->shared().population);
      job->Start({}, random_.Next());
    }
    jobs_[index] = std::move(job);
  }

  // Takes over all that the job counted and found. It writes nothing, so a full disk cannot stop
  // it.
  void Stop(Job& job) {
    job.Stop();
    AddTallies(job.run(), plan_.budget.jobs, state_.tallies);
    job.AddSightings(sightings_);
    if (job.failure()) state_.waiting.push_back(*job.failure());
  }

  void StopJobs() {
    for (const std::unique_ptr<Job>& job : jobs_) {
      if (!job || job->is_stopped()) continue;
      Stop(*job);
      if (const std::optional<Failure> run = job->Abandoned())
        progress_.Announce(fmt::format("no verdict: {} had not returned from {}", run->kernel,
                                       FormatCase(run->c)));
    }
    sorting_.SortWithoutRunning();
    CountSightings();
    progress_.Sample({});
  }

  void Harvest(const Job& job) {
    const KernelGroup& group = GroupOf(job);
    InputPool& pool = pools_.at(group.op);
    if (job.slice().is_sanitized) {
      pool.Close(group.variant, job.shared().first_inputs, CampaignFolder::Harvest(job.work()));
      std::filesystem::remove_all(job.work());
    } else {
      pool.Suspend(group.variant, job.shared().first_inputs, job.shared().population);
    }
  }

  void Finish(std::unique_ptr<Job>& job) {
    Stop(*job);
    is_saved_ = false;
    if (job->failure()) Save();
    Harvest(*job);
    int& failures = engine_failures_[job->slice().group];
    failures = job->failure() || job->shared().state == SharedJob::kFinished ? 0 : failures + 1;
    if (failures == kMostEngineFailures)
      throw std::runtime_error("the engine keeps failing:\n" + job->run().log().Tail());
    if (failures > 0) {
      progress_.Announce(
          fmt::format("the engine on {} ended outside a kernel", GroupOf(*job).op->name));
    }
    if (job->failure()) return;
    schedule_.Return(job->slice(), Now(), job->shared().cases);
    job.reset();
  }

  void Settle(std::unique_ptr<Job>& job) {
    const Failure& failure = *job->failure();
    Sort(failure);
    // An input that no scope covers would end every slice that opens with it.
    if (std::none_of(state_.findings.begin(), state_.findings.end(),
                     [&](const Finding& f) { return f.Extent().Covers(failure); })) {
      pools_.at(failure.c.op).Withhold(std::string(job->shared().input.view()));
    }
    const double now = Now();
    schedule_.Return(job->slice(), now, job->shared().cases,
                     now - job->slice().start - SecondsOf(job->shared()));
    job.reset();
  }

  // When the work on one failure that starts now must end.
  std::optional<Clock::time_point> ShareOfTime() const {
    if (!plan_.budget.seconds) return std::nullopt;
    const std::chrono::duration<double> end(LatestForOneFailure(*plan_.budget.seconds, Now()));
    return began_ + std::chrono::duration_cast<Clock::duration>(end);
  }

  void Sort(const Failure& failure) {
    sorting_.Sort(failure, ShareOfTime());
    Save();
  }

  void FinishFindings(std::optional<Clock::time_point> until) {
    if (sorting_.FinishFindings(until)) Save();
  }

  void CountSightings() {
    for (Finding& finding : state_.findings) {
      Sighting& sighting = sightings_[finding.id];
      finding.hits += std::exchange(sighting.hits, 0);
      finding.avoided += std::exchange(sighting.avoided, 0);
    }
  }

  // A sample of what was avoided shows whether the finding's conditions are too wide.
  void RecheckSamples() {
    CountSightings();
    for (Finding& finding : state_.findings) {
      const std::optional<Failure> sample = std::exchange(sightings_[finding.id].sample, {});
      if (!sample) continue;
      const Verdict verdict =
          backend_.Check(*backend_.FindKernel(sample->kernel), sample->c, {.patience_ms = 100});
      finding.rechecked += verdict.kind != Kind::kSkip ? 1 : 0;
      finding.recurred += verdict.failed() ? 1 : 0;
    }
  }

  void ShowProgress() {
    tended_ = Clock::now();
    std::vector<const EngineRun*> running;
    for (const std::unique_ptr<Job>& job : jobs_) {
      if (job && !job->is_stopped()) running.push_back(&job->run());
    }
    progress_.Update(running, schedule_.SecondsLeft(Now()));
  }

  const CampaignPlan& plan_;
  Backend& backend_;
  const CampaignFolder& folder_;
  Report& report_;
  CampaignState state_;
  const std::vector<KernelGroup> groups_;
  Schedule schedule_;
  std::map<const Operator*, InputPool> pools_;
  std::vector<std::unique_ptr<Job>> jobs_;  // null if idle
  std::vector<int> engine_failures_;        // by group
  Sightings sightings_;                     // not yet in the findings
  Random random_;
  Progress progress_;
  Clock::time_point next_save_;  // after a slice without a failure
  bool is_saved_ = false;
  Sorting sorting_;
  const Clock::time_point began_ = Clock::now();
  bool is_searching_ = false;
  Clock::time_point tended_;
};

}  // namespace

void RunCampaign(const CampaignPlan& plan, Backend& backend, const CampaignFolder& folder,
                 Report& report) {
  const auto interrupt = [](int) { interrupted = 1; };
  std::signal(SIGINT, interrupt);
  std::signal(SIGTERM, interrupt);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, interrupt);  // unless `nohup`
  // These are then errors. Ctrl-C also ends a `tee` that takes our output.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Campaign(plan, backend, folder, report).Run();
}

}  // namespace lanefuzz
