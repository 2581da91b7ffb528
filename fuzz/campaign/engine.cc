#include "fuzz/campaign/engine.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "fuzz/campaign/files.h"
#include "testers/declared/declaration.h"

namespace lanefuzz {
namespace fs = std::filesystem;

BackendSpec Engine::Unsanitized::InPlaceOf(BackendSpec sanitized) const {
  sanitized.worker = worker;
  sanitized.plugin = plugin;
  return sanitized;
}

EngineRun::EngineRun(const Engine& engine, const Backend& backend, const KernelGroup& group,
                     bool is_sanitized)
    : engine_(engine),
      backend_(backend),
      is_sanitized_(is_sanitized),
      shared_file_(memfd_create("shared", MFD_CLOEXEC), "cannot make shared memory") {
  if (ftruncate(shared_file_.get(), sizeof(SharedJob)) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make shared memory");
  shared_ = MapSharedJob(shared_file_.get());
  shared_->op.Assign(group.op->name);
  shared_->declarations.Assign(Declarations());
  shared_->plugin.Assign(
      fs::absolute(is_sanitized ? engine.plugin : engine.unsanitized->plugin).string());
  shared_->variant.Assign(group.variant);
  shared_->kernel_glob.Assign(group.kernel_glob);
  shared_->centres.Assign(group.centres);
  shared_->without_mutator = engine.without_mutator;
  shared_->without_features = engine.without_features;
  shared_->without_large_cases = engine.without_large_cases;
  shared_->shares_inputs = true;
  shared_->loads_late = engine.name == Engine::kAfl && backend.starts_threads();
  kernels_ = SelectKernels(backend.kernels(), *shared_);
}

EngineRun::~EngineRun() {
  Stop();
  munmap(shared_, sizeof(SharedJob));
}

void EngineRun::Launch(Command command) {
  const BackendSpec spec =
      is_sanitized_ ? backend_.spec() : engine_.unsanitized->InPlaceOf(backend_.spec());
  const std::vector<std::string> environment =
      spec.EnvironmentFor(std::string(shared_->variant.view()));
  command.environment.insert(command.environment.end(), environment.begin(), environment.end());
  command.channel = shared_file_.get();
  command.output = log_.fd();
  process_ = std::make_unique<Process>(command);
}

void EngineRun::Fuzz(const fs::path& work, uint32_t seed) {
  const auto launcher = backend_.spec().LauncherFor(std::string(shared_->variant.view()));
  if (!is_sanitized_) {
    shared_->population.seed = seed;
    Command command{launcher};
    command.arguments.push_back(engine_.unsanitized->target);
    return Launch(std::move(command));
  }
  if (engine_.name == Engine::kLibFuzzer) {
    fs::create_directories(work / "queue");
    Command command{launcher};
    // The target watches its own time and memory. Comparisons see addresses, and reloading depends
    // on the clock: neither would be repeatable. Weighing inputs by entropy would take a
    // tenth of the time.
    command.arguments.insert(
        command.arguments.end(),
        {engine_.target, "-timeout=0", "-rss_limit_mb=0", "-detect_leaks=0", "-verbosity=0",
         "-print_funcs=0", "-use_cmp=0", "-use_memmem=0", "-reload=0", "-reduce_inputs=0",
         "-len_control=0", "-entropic=0", fmt::format("-max_len={}", kMaxInputBytes),
         fmt::format("-seed={}", seed | 1), "-artifact_prefix=" + work.string() + "/",
         work / "queue"});
    return Launch(std::move(command));
  }
  // AFL++ needs a file to start from. This one is too short to be a case.
  fs::create_directories(work / "start");
  WriteFile(work / "start" / "blank", "\n");
  Command command{
      .arguments = {"afl-fuzz", "-i", work / "start", "-o", work, "-s", std::to_string(seed), "-t",
                    "120000", "-G", std::to_string(kMaxInputBytes), "--"},
      // An instrumented plug-in must be there before AFL++ sizes its map. We do not rely on its
      // seeing crashes or hangs, so the machine's settings for them do not matter.
      .environment = {shared_->loads_late
                          ? "AFL_IGNORE_PROBLEMS=1"
                          : "LANEFUZZ_PRELOAD=" + std::string(shared_->plugin.view()),
                      "AFL_CUSTOM_MUTATOR_LIBRARY=" + engine_.mutator.string(), "AFL_NO_UI=1",
                      "AFL_QUIET=1", "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1",
                      "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "AFL_FAST_CAL=1",
                      "AFL_DISABLE_TRIM=1", "ASAN_OPTIONS=abort_on_error=1:symbolize=0"},
      .stop_signal = SIGTERM,  // lets it free its shared memory
  };
  command.arguments.insert(command.arguments.end(), launcher.begin(), launcher.end());
  command.arguments.push_back(engine_.target);
  // It would read these facts from the launcher's file, and not the target's.
  if (!launcher.empty()) {
    command.environment.insert(command.environment.end(),
                               {"AFL_SKIP_BIN_CHECK=1", "AFL_PERSISTENT=1", "AFL_DEFER_FORKSRV=1"});
  }
  // Its own mutations look at the clock, and would take most of the time.
  if (!engine_.without_mutator) command.environment.emplace_back("AFL_CUSTOM_MUTATOR_ONLY=1");
  Launch(std::move(command));
}

std::vector<KernelGroup> GroupsOf(const std::vector<const Kernel*>& kernels,
                                  const std::string& kernel_glob, const Centres& centres) {
  std::vector<KernelGroup> groups;
  for (const Kernel* kernel : kernels) {
    const auto has_it = [&](const KernelGroup& group) {
      return group.op == kernel->op && group.variant == kernel->variant;
    };
    if (kernel->runnable() && std::none_of(groups.begin(), groups.end(), has_it))
      groups.push_back({kernel->op, kernel->variant, kernel_glob,
                        centres.contains(kernel->op) ? centres.at(kernel->op) : ""});
  }
  return groups;
}

}  // namespace lanefuzz
