#include "tools/campaign/campaign.h"

#include <algorithm>
#include <csignal>
#include <thread>

#include "fuzz/sweep.h"
#include "testers/case/edit.h"
#include "testers/text/case_line.h"
#include "testers/triage/triage.h"
#include "tools/campaign/resume.h"
#include "tools/campaign/status.h"
#include "tools/campaign/tally.h"

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kMostEngineFailures = 3;  // in a row
constexpr auto kLongestSilence = 60s;   // a target's own watch on hangs ends far sooner
constexpr size_t kMostSamples = 400;

volatile std::sig_atomic_t interrupted = 0;
struct Interruption {};

// Lets a signal cut shrinking short.
class InterruptibleJudge : public Judge {
 public:
  explicit InterruptibleJudge(Judge& judge) : judge_(judge) {}
  const std::vector<Kernel>& kernels() const override { return judge_.kernels(); }
  Verdict Check(const Kernel& kernel, const Case& c, const CheckOptions& options) override {
    if (interrupted != 0) throw Interruption{};
    return judge_.Check(kernel, c, options);
  }

 private:
  Judge& judge_;
};

struct Job {
  std::unique_ptr<EngineRun> run;
  Slice slice{};
  std::filesystem::path work;
  std::vector<size_t> findings;  // behind the board's scopes
  uint64_t cases_seen = 0;
  Clock::time_point progressed;
};

class Campaign {
 public:
  Campaign(const CampaignPlan& plan, Backend& backend, const CampaignFolder& folder, Report& report)
      : plan_(plan),
        backend_(backend),
        judge_(backend),
        folder_(folder),
        report_(report),
        lanes_(LanesOf(plan.kernels, plan.kernel_glob)),
        schedule_(lanes_, plan.budget),
        jobs_(plan.budget.jobs),
        random_(plan.seed),
        cases_before_(report.cases),
        seconds_before_(report.seconds) {}

  void Run() {
    try {
      Prepare();
      while (Step()) std::this_thread::sleep_for(5ms);
    } catch (const Interruption&) {
    }
    report_.interrupted = interrupted != 0;
    for (Job& job : jobs_) {
      if (job.run) job.run->board().stop = true;
    }
    for (Job& job : jobs_) {
      if (job.run) Collect(job);
    }
    Sample(report_);
  }

 private:
  void Prepare() {
    std::map<const Operator*, std::set<std::string>> sweeps;
    for (const Kernel* kernel : plan_.kernels) {
      ListKernel(*kernel, report_);
      if (kernel->runnable()) AddSweep(*kernel, sweeps[kernel->op]);
    }
    for (const auto& [op, inputs] : sweeps) {
      const CorpusFolder corpus = folder_.Corpus(*op);
      for (const std::string& input : inputs) corpus.Add(input);
      if (!plan_.seeds) continue;
      for (const std::string& input : ReadCorpus(*plan_.seeds, *op)) corpus.Add(input);
    }
    RefreshFindings(judge_, plan_.known_bugs, report_);
    Sample(report_);
    folder_.Save(report_);
    SortFailures();
  }

  // Returns whether any job is still running.
  bool Step() {
    if (interrupted != 0) throw Interruption{};
    bool running = false;
    for (Job& job : jobs_) {
      if (job.run && HasEnded(job)) Finish(job);
      if (!job.run) Launch(job);
      running |= job.run != nullptr;
    }
    if (running && (status_.IsDue() || Clock::now() - sampled_ >= sample_period_)) ShowProgress();
    return running;
  }

  int IndexOf(const Job& job) const { return static_cast<int>(&job - jobs_.data()); }

  void Launch(Job& job) {
    const std::optional<Slice> slice = schedule_.Take(IndexOf(job));
    if (!slice) return;
    const Lane& lane = lanes_[slice->lane];
    job = {std::make_unique<EngineRun>(plan_.engine, backend_, lane),
           *slice,
           folder_.StartWork(*lane.op, IndexOf(job)),
           {},
           0,
           Clock::now()};
    std::string scopes;
    for (size_t i = 0; i < report_.findings.size(); ++i) {
      const Finding& finding = report_.findings[i];
      if (finding.scope.op != lane.op || finding.scope.predicates.empty() ||
          job.findings.size() == Board::kMaxScopes)
        continue;
      scopes +=
          FormatKnownBug({std::to_string(i), "this", "this", "", finding.example.c, finding.scope});
      job.findings.push_back(i);
    }
    Board& board = job.run->board();
    board.scopes.Assign(scopes);
    board.case_limit = slice->cases;
    board.time_limit =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(slice->seconds));
    const CorpusFolder corpus = folder_.Corpus(*lane.op);
    if (std::filesystem::is_empty(corpus.path())) corpus.Add(Encode(RandomCase(*lane.op, random_)));
    job.run->Fuzz(corpus.path(), job.work, random_.Next());
  }

  static bool HasEnded(Job& job) {
    const Board& board = job.run->board();
    if (std::exchange(job.cases_seen, board.cases) != board.cases) job.progressed = Clock::now();
    return board.state != Board::kRunning || job.run->process().Wait(0ms) ||
           Clock::now() - job.progressed > kLongestSilence;
  }

  static Failure FailureOf(const EngineRun& run, size_t kernel_index, const Input& input,
                           const Verdict& verdict) {
    const Kernel& kernel = *run.kernels().at(kernel_index);
    return {kernel.name(), kernel.Fit(Decode(*kernel.op, input.view())), verdict};
  }

  // Ends the job's engine, and takes over all that it counted and found.
  void Collect(Job& job) {
    const Board& board = job.run->board();
    const bool died_in_kernel = board.kernel_number != 0 && job.run->process().Wait(0ms);
    job.run->Stop();
    AddTallies(*job.run, plan_.budget.jobs, report_);
    schedule_.Return(IndexOf(job), job.slice, SecondsOf(board), board.cases);
    for (size_t i = 0; i < job.findings.size(); ++i) {
      report_.findings[job.findings[i]].hits += board.scope_tallies[i].hits;
      report_.findings[job.findings[i]].avoided += board.scope_tallies[i].avoided;
    }
    if (board.state == Board::kFailed) {
      const Verdict verdict{
          .kind = board.kind, .summary = std::string(board.summary.view()), .slight = board.slight};
      report_.unsorted.push_back(
          FailureOf(*job.run, board.kernel_number - 1, board.input, verdict));
    } else if (died_in_kernel) {
      report_.unsorted.push_back(FailureOf(*job.run, board.kernel_number - 1, board.input,
                                           {Kind::kCrash, "the process ended"}));
    }
    finished_ = std::move(job.run);
    folder_.Save(report_);
    folder_.Harvest(job.work);
  }

  void Finish(Job& job) {
    const size_t unsorted = report_.unsorted.size();
    Collect(job);
    const Board& board = finished_->board();
    const bool failed = report_.unsorted.size() > unsorted;
    engine_failures_ = failed || board.state == Board::kFinished ? 0 : engine_failures_ + 1;
    if (engine_failures_ == kMostEngineFailures)
      throw std::runtime_error("the engine keeps failing:\n" + finished_->log().Tail());
    // A sample of what was avoided shows whether the finding's conditions are too wide.
    for (size_t i = 0; i < job.findings.size(); ++i) {
      const ScopeTally& tally = board.scope_tallies[i];
      if (tally.avoided == 0) continue;
      const Failure sample = FailureOf(*finished_, tally.kernel, tally.input, {});
      const Verdict verdict =
          judge_.Check(*judge_.FindKernel(sample.kernel), sample.c, {.patience_ms = 100});
      Finding& finding = report_.findings[job.findings[i]];
      finding.rechecked += verdict.kind != Kind::kSkip ? 1 : 0;
      finding.recurred += verdict.failed() ? 1 : 0;
    }
    if (!failed) return;
    // It is in the report now. Left in the corpus, a failure that no scope covers would end every
    // slice.
    const Failure failure = report_.unsorted.back();
    SortFailures();
    if (std::none_of(report_.findings.begin(), report_.findings.end(),
                     [&](const Finding& f) { return f.scope.Covers(failure); })) {
      folder_.Corpus(*failure.c.op).Remove(board.input.view());
    }
  }

  void SortFailures() {
    for (size_t i = report_.unsorted.size(); i-- > 0;) {
      const Failure& failure = report_.unsorted[i];
      if (judge_.FindKernel(failure.kernel) == nullptr) continue;
      const size_t before = report_.findings.size();
      Triage(judge_, failure, report_.findings);
      report_.unsorted.erase(report_.unsorted.begin() + i);
      folder_.Save(report_);
      for (const Finding& finding : std::span(report_.findings).subspan(before)) {
        status_.Announce(fmt::format("found {} {} on {}: {}", finding.id,
                                     NameOf(finding.example.verdict.kind), finding.example.kernel,
                                     FormatCase(finding.example.c)));
      }
    }
  }

  void Sample(const Report& now) {
    sampled_ = Clock::now();
    std::vector<lanefuzz::Sample>& timeline = report_.timeline;
    timeline.push_back({now.seconds, now.cases, now.CountFeatures()});
    if (timeline.size() < kMostSamples) return;
    size_t index = 0;
    std::erase_if(timeline, [&](const auto&) { return index++ % 2 == 1; });
    sample_period_ *= 2;
  }

  void ShowProgress() {
    Report now{.cases = report_.cases, .seconds = report_.seconds, .kernels = report_.kernels};
    for (const Job& job : jobs_) {
      if (job.run) AddTallies(*job.run, plan_.budget.jobs, now);
    }
    if (Clock::now() - sampled_ >= sample_period_) Sample(now);
    if (!status_.IsDue()) return;
    const double seconds = now.seconds - seconds_before_;
    const uint64_t cases = now.cases - cases_before_;
    const std::string left =
        plan_.budget.seconds
            ? fmt::format("{:.0f} s", std::max(*plan_.budget.seconds - seconds, 0.0))
            : fmt::format("{} cases", *plan_.budget.cases - cases);
    status_.Show(fmt::format("{} left, {} cases, {:.0f}/s, {} features, {} findings", left, cases,
                             static_cast<double>(cases) / std::max(seconds, 0.01),
                             now.CountFeatures(), report_.CountNew()));
  }

  const CampaignPlan& plan_;
  Backend& backend_;
  InterruptibleJudge judge_;
  const CampaignFolder& folder_;
  Report& report_;
  const std::vector<Lane> lanes_;
  Schedule schedule_;
  std::vector<Job> jobs_;
  std::unique_ptr<EngineRun> finished_;  // the latest that was collected
  Random random_;
  Status status_;
  const uint64_t cases_before_;
  const double seconds_before_;
  Clock::time_point sampled_;
  Clock::duration sample_period_ = 500ms;
  int engine_failures_ = 0;
};

}  // namespace

void RunCampaign(const CampaignPlan& plan, Backend& backend, const CampaignFolder& folder,
                 Report& report) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    std::signal(number, [](int) { interrupted = 1; });
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  Campaign(plan, backend, folder, report).Run();
}

}  // namespace lanefuzz
