// Loads a plug-in and checks the cases that a supervisor sends: `worker PLUGIN VARIANT`.
//
// Cases run in a forked child of the process that loaded the plug-in, so a crash costs a fork and
// not a start. A fork loses every other thread, so a plug-in that starts some as it loads runs
// where it was loaded, and is loaded again after a crash.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/check/sanitizer.h"
#include "testers/check/sentinel.h"
#include "testers/check/watchdog.h"
#include "testers/declared/declaration.h"
#include "testers/text/case_line.h"
#include "testers/worker/process.h"
#include "testers/worker/protocol.h"
#include "testers/worker/transcriber.h"

namespace lanefuzz {
namespace {

// Shared by all of these processes.
enum class ChildState { kLoading, kIdle, kChecking, kRenewing, kDismissed };
volatile ChildState* child_state = nullptr;

void Answer(const Verdict& verdict, const Accuracy& accuracy = {}) {
  Send(kChannelFd, Reply{verdict, accuracy});
  *child_state = ChildState::kIdle;
}

// Runs `work` in one child after another, until one is dismissed or cannot load the plug-in, or
// until a process that has run cases is asked for a fresh one. Returns the status of the last.
int KeepForking(const auto& work, bool has_run_cases = false) {
  for (bool is_first = true;; is_first = false) {
    // Only the sentinel needs the handlers of `fork`. AddressSanitizer's write to megabytes of
    // locks.
    const pid_t child = has_run_cases ? fork() : _Fork();
    if (child < 0) std::_Exit(EXIT_FAILURE);
    if (child == 0) {
      DieWithParent();
      if (*child_state == ChildState::kRenewing) *child_state = ChildState::kIdle;
      work(is_first);
      std::_Exit(EXIT_SUCCESS);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (*child_state == ChildState::kLoading || *child_state == ChildState::kDismissed ||
        (*child_state == ChildState::kRenewing && has_run_cases))
      return status;
    if (*child_state == ChildState::kChecking)
      Answer(Failed(Kind::kCrash, {.error = "the process " + DescribeStatus(status)}));
  }
}

ptrdiff_t CountThreads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// Returns when this process should make way for a fresh one. After `warm_up` cases it leaves the
// rest to children, unless that is 0.
void Serve(const Plugin& plugin, bool transcribes, int warm_up = 0) {
  InstallSentinel([](const Verdict& verdict) { Answer(verdict); });
  const ptrdiff_t threads = CountThreads();
  Checker checker;
  while (const std::optional<Request> request = Receive<Request>(kChannelFd)) {
    const auto kernel = std::find_if(plugin.kernels.begin(), plugin.kernels.end(),
                                     [&](const Kernel& k) { return k.name() == request->kernel; });
    if (kernel == plugin.kernels.end()) {  // a request to start afresh
      Answer({});
      *child_state = ChildState::kRenewing;
      return;
    }
    *child_state = ChildState::kChecking;
    const Case c = ParseCase(request->case_line);
    SetPatience(request->options.PatienceFor(c));
    SetSymbolizing(request->options.thorough);
    Accuracy accuracy;
    const Verdict verdict = request->options.UnderSeeds(c, [&](const Case& seeded) {
      if (request->swept.count > 0)
        return MeasureAccuracy(checker, *kernel, seeded, request->swept, accuracy);
      if (transcribes) return transcriber::Check(*kernel, seeded);
      return request->options.one_placement ? checker.Check(*kernel, seeded, Placement::kEnd)
                                            : checker.Check(*kernel, seeded);
    });
    Answer(verdict, accuracy);
    if (verdict.kind >= Kind::kBadWrite && !request->options.keeps_process)
      return;  // who knows what else it hit
    if (ShareOfMemoryUsed() >= 1) return;
    if (verdict.kind == Kind::kPass && --warm_up == 0 && CountThreads() == threads) {
      StopWatchdog();  // under qemu 7.2, a child cannot start a thread if its parent had two
      KeepForking([&](bool) { Serve(plugin, transcribes); }, /*has_run_cases=*/true);
      return;
    }
  }
  *child_state = ChildState::kDismissed;
}

void LoadAndServe(const std::string& path, const std::string& variant, bool greets) {
  *child_state = ChildState::kLoading;
  const bool transcribes = transcriber::StartIfAsked();
  const ptrdiff_t threads = CountThreads();  // an emulator has some of its own
  Plugin plugin;
  try {
    plugin = LoadPlugin(path, variant);
  } catch (const BadInput& error) {
    if (greets) Send(kChannelFd, Greeting{.error = error.what()});
    std::_Exit(EXIT_FAILURE);
  }
  Greeting greeting{.library = plugin.library,
                    .declarations = Declarations(),
                    .variants = variant.empty() ? plugin.variants : std::vector<std::string>(),
                    .starts_threads = CountThreads() > threads};
  greeting.variants.insert(greeting.variants.end(), plugin.lengths.begin(), plugin.lengths.end());
  for (const Kernel& kernel : plugin.kernels) greeting.kernels.push_back(kernel.declared);
  if (greets) Send(kChannelFd, greeting);
  *child_state = ChildState::kIdle;
  if (greeting.starts_threads) return Serve(plugin, transcribes);
  // An emulator translates code when it first runs it, and a child starts with its parent's.
  const int warm_up = threads > 1 ? 2 : 0;
  KeepForking([&](bool) { Serve(plugin, transcribes, warm_up); });
}

int Main(const std::string& path, const std::string& variant) {
  child_state = static_cast<ChildState*>(
      mmap(nullptr, sizeof(ChildState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  const int status = KeepForking([&](bool is_first) { LoadAndServe(path, variant, is_first); });
  if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));  // the supervisor says how loading ended
  return WEXITSTATUS(status);
}

}  // namespace
}  // namespace lanefuzz

int main(int argc, char** argv) {
  return argc == 3 ? lanefuzz::Main(argv[1], argv[2]) : EXIT_FAILURE;
}
