// Loads a plug-in and checks the cases that a supervisor sends: `worker PLUGIN VARIANT`.
//
// Cases run in a forked child, so a crash costs a fork and not a start. This process never runs a
// kernel itself, since a child forked after a library has started its threads may hang.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/check/sanitizer.h"
#include "testers/check/sentinel.h"
#include "testers/text/case_line.h"
#include "testers/worker/process.h"
#include "testers/worker/protocol.h"
#include "testers/worker/transcriber.h"

namespace lanefuzz {
namespace {

// Shared between this process and its child.
enum class ChildState { kIdle, kChecking, kDismissed };
volatile ChildState* child_state = nullptr;

void Answer(const Verdict& verdict) {
  Send(kChannelFd, verdict);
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
    const Verdict verdict =
        transcribes ? transcriber::Check(*kernel, c) : checker.Check(*kernel, c);
    Answer(verdict);
    if (verdict.kind == Kind::kBadWrite) return;  // who knows what else it hit
    if (ShareOfMemoryUsed() >= 1) return;
  }
  *child_state = ChildState::kDismissed;
}

int Main(const std::string& path, const std::string& variant) {
  const bool transcribes = transcriber::StartIfAsked();
  Plugin plugin;
  try {
    plugin = LoadPlugin(path, variant);
  } catch (const BadInput& error) {
    Send(kChannelFd, Greeting{.error = error.what()});
    return EXIT_FAILURE;
  }
  Greeting greeting{.library = plugin.library, .variants = plugin.variants};
  for (const Kernel& kernel : plugin.kernels) greeting.kernels.push_back(kernel.declared);
  Send(kChannelFd, greeting);

  child_state = static_cast<ChildState*>(
      mmap(nullptr, sizeof(ChildState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  while (*child_state != ChildState::kDismissed) {
    const pid_t child = fork();
    if (child < 0) return EXIT_FAILURE;
    if (child == 0) {
      DieWithParent();
      Serve(plugin, transcribes);
      std::_Exit(EXIT_SUCCESS);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (*child_state == ChildState::kChecking)
      Answer(Failed(Kind::kCrash, {.error = "the process " + DescribeStatus(status)}));
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace lanefuzz

int main(int argc, char** argv) {
  return argc == 3 ? lanefuzz::Main(argv[1], argv[2]) : EXIT_FAILURE;
}
