// A fuzz target under `lanefuzz`, which gives it a job on a board. It never crashes its engine: at
// the end of the job, or at a failure that is new, it says so on the board and waits to be ended.

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "fuzz/entry.h"
#include "fuzz/target.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/worker/process.h"

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;

Board* board = nullptr;
Target* target = nullptr;

void NoteTime() { board->elapsed = (Board::Clock::now() - board->start).count(); }

// Not for ever: a supervisor that died as this process started could not take it along.
[[noreturn]] void Wait() {
  std::this_thread::sleep_for(10s);
  std::_Exit(EXIT_SUCCESS);
}

[[noreturn]] void Halt(Board::State state) {
  NoteTime();
  board->state = state;
  Wait();
}

[[noreturn]] void Fail(const Verdict& verdict) {
  board->kind = verdict.kind;
  board->slight = verdict.slight;
  board->summary.Assign(verdict.summary);
  Halt(Board::kFailed);
}

// The share that is used of whichever runs out first: cases, time or memory.
double Progress() {
  static double memory = 0;
  static Board::Clock::rep memory_measured = 0;
  NoteTime();
  if (Board::Clock::duration(board->elapsed - memory_measured) >= 200us) {  // it is a system call
    memory = ShareOfMemoryUsed();
    memory_measured = board->elapsed;
  }
  const auto share = [](auto used, auto limit) {
    return static_cast<double>(used) / static_cast<double>(limit);
  };
  return std::max({share(board->cases.load(), board->case_limit),
                   share(board->elapsed.load(), board->time_limit.count()), memory});
}

// Counts a case, or ends the job.
void BeginCase() {
  if (board->stop || board->state != Board::kRunning) Wait();
  if (board->kernel_number != 0) Fail({Kind::kCrash, "the process ended"});  // AFL++ forked anew
  const uint64_t cases = board->cases.load(std::memory_order_relaxed);
  if (cases == 0) board->start = Board::Clock::now();
  const double progress = cases == 0 ? 0 : Progress();
  if (progress >= 1) Halt(Board::kFinished);
  // However large the corpus has grown, half of the job is left for mutation.
  if (progress >= 0.5 && !board->openings.cut && board->openings.Left() > 0)
    board->openings.cut = true;
  board->cases.store(cases + 1, std::memory_order_relaxed);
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

}  // namespace

const Operator* StartTarget() {
  FollowParents();
  board = MapBoard(kChannelFd);
  openings = &board->openings;
  Plugin plugin = LoadPlugin(std::string(board->plugin.view()), std::string(board->variant.view()));
  target = new Target(*board, std::move(plugin.kernels), FeedEngine);
  return board->without_mutator ? nullptr : &target->op();
}

void RunTarget(std::string_view input) {
  // Only now, so that it takes the signals over from the engine.
  [[maybe_unused]] static const bool installed = (InstallSentinel(Fail), true);
  // Engines warm up on such inputs at every start, so one that failed would stop all progress.
  if (input.size() < kRecordBytes) return;
  BeginCase();
  if (const std::optional<Failure> failure = target->Run(input)) Fail(failure->verdict);
}

}  // namespace lanefuzz
