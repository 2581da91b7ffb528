// A fuzz target under `lanefuzz`, which gives it a job in shared memory. It never crashes its
// engine: at the end of the job, or at a failure that is new, it says so on the shared job and
// waits to be ended.

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "fuzz/target/entry.h"
#include "fuzz/target/large_cases.h"
#include "fuzz/target/target.h"
#include "fuzz/target/threads.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/check/watchdog.h"
#include "testers/worker/process.h"
#include "testers/worker/protocol.h"

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;

SharedJob* shared = nullptr;
Target* target = nullptr;

// Nothing if the input has one thread as it is.
std::optional<std::string> OnOneThread(std::string_view input) {
  Case c = Decode(target->op(), input);
  if (fields::kThreads.IsDefault(c.setups[0])) return std::nullopt;
  for (Settings& setup : c.setups) fields::kThreads.Reset(setup);
  return Encode(c);
}

void NoteTime() { shared->elapsed = (SharedJob::Clock::now() - shared->start).count(); }

// Not for ever: a supervisor that died as this process started could not take it along.
[[noreturn]] void Wait() {
  std::this_thread::sleep_for(10s);
  std::_Exit(EXIT_SUCCESS);
}

[[noreturn]] void Halt(SharedJob::State state) {
  NoteTime();
  shared->state = state;
  Wait();
}

[[noreturn]] void Fail(const Verdict& verdict) {
  shared->verdict.Assign(PackVerdict(verdict));
  Halt(SharedJob::kFailed);
}

// The share that is used of whichever runs out first: cases, time or memory.
double Progress() {
  static double memory = 0;
  static SharedJob::Clock::rep memory_measured = 0;
  NoteTime();
  if (SharedJob::Clock::duration(shared->elapsed - memory_measured) >=
      200us) {  // it is a system call
    memory = ShareOfMemoryUsed();
    shared->threads_time = ProcessorTimeOfOthers();
    memory_measured = shared->elapsed;
  }
  const auto share = [](auto used, auto limit) {
    return static_cast<double>(used) / static_cast<double>(limit);
  };
  return std::max({share(shared->cases.load(), shared->case_limit),
                   share(shared->elapsed.load(), shared->time_limit.count()), memory});
}

// Counts a case, or ends the job.
void BeginCase() {
  if (shared->stop || shared->state != SharedJob::kRunning) Wait();
  if (shared->kernel_number != 0)  // AFL++ forked anew
    Fail(Failed(Kind::kCrash, {.error = "the process ended"}));
  const uint64_t cases = shared->cases.load(std::memory_order_relaxed);
  if (cases == 0) shared->start = SharedJob::Clock::now();
  const double progress = cases == 0 ? 0 : Progress();
  if (progress >= 1) Halt(SharedJob::kFinished);
  // However large the corpus has grown, half of the job is left for mutation.
  if (progress >= 0.5 && !shared->first_inputs.cut && shared->first_inputs.Left() > 0)
    shared->first_inputs.cut = true;
  shared->cases.store(cases + 1, std::memory_order_relaxed);
}

// AFL++ forks the target, and forks that again for each run of inputs.
void FollowParents() {
  static pid_t parent = 0;
  DieWithParent();
  pthread_atfork([] { parent = getpid(); }, nullptr,
                 [] {
                   DieWithParent();
                   if (getppid() != parent) _exit(EXIT_FAILURE);
                 });
}

void LoadTarget() {
  Plugin plugin = LoadPlugin(std::string(shared->plugin.view()),
                             std::string(shared->variant.view()), shared->op.view());
  target = new Target(*shared, std::move(plugin.kernels), FeedEngine);
}

void Check(std::string_view input) {
  if (const std::optional<Failure> failure = target->Run(input)) Fail(failure->verdict);
}

}  // namespace

const Operator* StartTarget() {
  FollowParents();
  shared = MapSharedJob(kChannelFd);
  first_inputs = &shared->first_inputs;
  population = &shared->population;
  if (shared->loads_late) return nullptr;
  LoadTarget();
  return shared->without_mutator ? nullptr : &target->op();
}

bool RunTarget(std::string_view input) {
  // Engines warm up on such inputs at every start, so one that failed would stop all progress.
  if (input.size() < kRecordBytes) return true;
  if (target == nullptr) LoadTarget();
  // Only now, so that it takes the signals over from the engine.
  [[maybe_unused]] static const bool installed = (InstallSentinel(Fail), true);
  BeginCase();
  if (shared->centres.size > 0) {  // the input is only a seed, and engines repeat theirs
    shared->is_large = true;
    Check((shared->first_inputs.HaveRun() ? std::to_string(shared->cases) : "").append(input));
    return false;
  }
  const uint32_t growth = NextGrowth(*shared, input);
  shared->is_large.store(growth != 0, std::memory_order_relaxed);
  if (growth == 0) {
    const auto alone = AffordsThreads(*shared, 2) ? std::nullopt : OnOneThread(input);
    Check(alone ? *alone : input);
    return !alone;
  }
  const auto start = SharedJob::Clock::now();
  Check(Enlarged(input, growth));
  ChargeLargeCase(*shared, growth, SharedJob::Clock::now() - start);
  return false;
}

}  // namespace lanefuzz
