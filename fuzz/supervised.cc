// A fuzz target under `lanefuzz`, which gives it a job on a board. It never crashes its engine: at
// the end of the job, or at a failure that is new, it says so on the board and waits to be ended.

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

#include "fuzz/entry.h"
#include "fuzz/target.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/worker/process.h"

namespace lanefuzz {
namespace {

// A kernel that leaks costs a restart, and no more.
constexpr int64_t kMostResidentKilobytes = 400 << 10;

Board* board = nullptr;
Target* target = nullptr;

[[noreturn]] void Halt(Board::State state) {
  board->elapsed = (Board::Clock::now() - board->start).count();
  board->state = state;
  while (true) pause();
}

[[noreturn]] void Fail(const Verdict& verdict) {
  if (board->replaying) std::_Exit(EXIT_FAILURE);
  board->kind = verdict.kind;
  board->slight = verdict.slight;
  board->summary.Assign(verdict.summary);
  Halt(Board::kFailed);
}

bool IsJobDone(uint64_t cases) {
  if (cases >= board->case_limit || board->stop) return true;
  if (cases % 16 != 0) return false;
  const Board::Clock::duration elapsed = Board::Clock::now() - board->start;
  board->elapsed = elapsed.count();
  rusage usage{};
  if (cases % 256 == 0) getrusage(RUSAGE_SELF, &usage);
  return cases > 0 && (elapsed >= board->time_limit || usage.ru_maxrss > kMostResidentKilobytes);
}

}  // namespace

const Operator* StartTarget() {
  // AFL++ forks the target, and forks that again for each run of inputs.
  DieWithParent();
  pthread_atfork(nullptr, nullptr, [] { DieWithParent(); });
  board = MapBoard(kChannelFd);
  Plugin plugin = LoadPlugin(std::string(board->plugin.view()), std::string(board->variant.view()));
  target = new Target(*board, std::move(plugin.kernels), FeedEngine);
  return board->without_mutator ? nullptr : &target->op();
}

void RunTarget(std::string_view input) {
  // Only now, so that it takes the signals over from the engine.
  [[maybe_unused]] static const bool installed = (InstallSentinel(Fail), true);
  if (!board->replaying) {
    if (board->state != Board::kRunning) Halt(board->state);
    if (board->kernel_number != 0)
      Fail({Kind::kCrash, "the process ended"});  // the one before this
    const uint64_t cases = board->cases.load(std::memory_order_relaxed);
    if (cases == 0) board->start = Board::Clock::now();
    if (IsJobDone(cases)) Halt(Board::kFinished);
    board->cases.store(cases + 1, std::memory_order_relaxed);
  }
  if (const std::optional<Failure> failure = target->Run(input)) Fail(failure->verdict);
}

}  // namespace lanefuzz
