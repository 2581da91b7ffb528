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
#include "testers/declared/declaration.h"
#include "testers/text/case_line.h"
#include "testers/worker/process.h"
#include "testers/worker/protocol.h"
#include "testers/worker/transcriber.h"

namespace lanefuzz {
namespace {

// Shared by all of these processes.
enum class ChildState { kLoading, kIdle, kChecking, kDismissed };
volatile ChildState* child_state = nullptr;

void Answer(const Verdict& verdict, const Accuracy& accuracy = {}) {
  Send(kChannelFd, Reply{verdict, accuracy});
  *child_state = ChildState::kIdle;
}

// Returns when this process should make way for a fresh one.
void Serve(const Plugin& plugin, bool transcribes) {
  InstallSentinel([](const Verdict& verdict) { Answer(verdict); });
  Checker checker;
  while (const std::optional<Request> request = Receive<Request>(kChannelFd)) {
    const auto kernel = std::find_if(plugin.kernels.begin(), plugin.kernels.end(),
                                     [&](const Kernel& k) { return k.name() == request->kernel; });
    if (kernel == plugin.kernels.end()) return Answer({});  // a request to start afresh
    *child_state = ChildState::kChecking;
    const Case c = ParseCase(request->case_line);
    SetPatience(request->options.PatienceFor(c));
    SetSymbolizing(request->options.thorough);
    Accuracy accuracy;
    const Verdict verdict = request->swept.count > 0
                                ? MeasureAccuracy(checker, *kernel, c, request->swept, accuracy)
                            : transcribes ? transcriber::Check(*kernel, c)
                                          : checker.Check(*kernel, c);
    Answer(verdict, accuracy);
    if (verdict.kind >= Kind::kBadWrite) return;  // who knows what else it hit
    if (ShareOfMemoryUsed() >= 1) return;
  }
  *child_state = ChildState::kDismissed;
}

// Runs `work` in one child after another, until one is dismissed or cannot load the plug-in.
// Returns the status of the last.
int KeepForking(const auto& work) {
  for (bool is_first = true;; is_first = false) {
    const pid_t child = fork();
    if (child < 0) std::_Exit(EXIT_FAILURE);
    if (child == 0) {
      DieWithParent();
      work(is_first);
      std::_Exit(EXIT_SUCCESS);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (*child_state == ChildState::kLoading || *child_state == ChildState::kDismissed)
      return status;
    if (*child_state == ChildState::kChecking)
      Answer(Failed(Kind::kCrash, {.error = "the process " + DescribeStatus(status)}));
  }
}

ptrdiff_t CountThreads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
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
                    .variants = plugin.variants,
                    .starts_threads = CountThreads() > threads};
  for (const Kernel& kernel : plugin.kernels) greeting.kernels.push_back(kernel.declared);
  if (greets) Send(kChannelFd, greeting);
  *child_state = ChildState::kIdle;
  if (greeting.starts_threads) return Serve(plugin, transcribes);
  KeepForking([&](bool) { Serve(plugin, transcribes); });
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
