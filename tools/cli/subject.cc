#include "tools/cli/subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "fuzz/triage/describe.h"
#include "testers/check/shared_object.h"
#include "testers/operators/registry.h"
#include "testers/text/words.h"
#include "tools/cli/installation.h"

namespace lanefuzz {
namespace fs = std::filesystem;

Subject::Subject(const Options& options) : options_(options), arch_(options), backend_(Spec()) {
  const Operator* op = options.op.empty() ? nullptr : &FindOperator(Lowercase(options.op));
  for (const Kernel& kernel : backend_.kernels()) {
    if ((op == nullptr || kernel.op == op) && MatchesGlob(options.kernel, kernel.name()))
      kernels_.push_back(&kernel);
  }
}

BackendSpec Subject::Spec() const {
  const fs::path libraries = fs::absolute(fs::path(options_.library_prefix) / "lib");
  if (!options_.library_prefix.empty() && options_.backend == "builtin" && options_.plugin.empty())
    throw BadInput("--library-prefix needs a library: give --backend or --plugin");
  if (!options_.library_prefix.empty() && options_.backend != "builtin") {
    // The system's copy would be tested in its place.
    const std::map<std::string, std::string> files = {
        {"acl", "libarm_compute.so"}, {"onednn", "libdnnl.so"}, {"xnnpack", "libXNNPACK.so"}};
    const fs::path library = libraries / files.at(options_.backend);
    if (!fs::exists(library)) throw BadInput("--library-prefix: there is no {}", library.string());
  }
  BackendSpec spec{arch_.Built("testers/worker/worker"),
                   options_.plugin.empty() ? PluginFor("libfuzzer") : fs::path(options_.plugin)};
  for (const std::string_view word : Words(options_.run_under)) spec.launcher.emplace_back(word);
  // Jobs already use every core, so a thread that spins only delays the one that it waits for.
  spec.environment = {"OMP_WAIT_POLICY=passive"};
  if (arch_.is_foreign()) {
    if (spec.launcher.empty()) spec.launcher = {"qemu-" + arch_.name()};
    spec.environment.push_back("QEMU_LD_PREFIX=" + arch_.sysroot().string());
  }
  // A library from a prefix may need that prefix's newer C++ runtime, which must load first.
  if (!options_.library_prefix.empty()) {
    const char* path = std::getenv("LD_LIBRARY_PATH");
    spec.environment.push_back("LD_LIBRARY_PATH=" + libraries.string() +
                               (path != nullptr ? std::string(":") + path : ""));
  }
  return spec;
}

std::vector<const Kernel*> Subject::KernelsFor(const Case& c) const {
  std::vector<const Kernel*> kernels = kernels_;
  std::erase_if(kernels,
                [&](const Kernel* k) { return k->op != c.op || k->declared.type != c.type(); });
  return kernels;
}

std::string Subject::name() const {
  return options_.plugin.empty() ? options_.backend : fs::path(options_.plugin).filename().string();
}

fs::path Subject::PluginFor(const std::string& mode) const {
  if (!options_.plugin.empty()) {
    if (mode != "coverage") RequireSuitsEngine(options_.plugin, mode);
    return options_.plugin;
  }
  return arch_.Built(options_.backend == "builtin"
                         ? fmt::format("kernels/builtin/builtin.{}.so", mode)
                         : fmt::format("kernels/adapters/{0}/{0}.so", options_.backend));
}

std::string Subject::ReproCommand() const {
  std::string command = ShellQuote(ProgramName()) + " repro";
  const auto add = [&](std::string_view flag, const std::string& value) {
    if (!value.empty()) command += fmt::format(" {} {}", flag, ShellQuote(value));
  };
  // On an Arm machine too, so that the line means the same at any desk.
  add("--arch", arch_.name() == "x86_64" ? "" : arch_.name());
  add("--backend", options_.backend == "builtin" ? "" : options_.backend);
  add("--plugin", options_.plugin);
  add("--library-prefix", options_.library_prefix);
  add("--run-under", options_.run_under);
  return command;
}

std::vector<KnownBug> Subject::KnownBugs() const {
  if (options_.no_known) return {};
  const fs::path file =
      options_.known.empty() ? CorpusRoot() / "known_bugs.txt" : fs::path(options_.known);
  std::vector<KnownBug> bugs = ParseKnownBugs(ReadFile(file), file.string());
  std::erase_if(bugs, [&](const KnownBug& bug) {
    const auto is_about = [&](const Kernel* k) {
      return k->op == bug.scope.op && k->runnable() && bug.scope.HasKernel(k->name());
    };
    return bug.backend != Lowercase(name()) || !bug.IsOn(arch_.name()) ||
           std::none_of(kernels_.begin(), kernels_.end(), is_about);
  });
  return bugs;
}

ExitCode Subject::JudgeCleanRun(bool ran, const std::map<std::string, std::string>& lapses) const {
  ExitCode code = kClean;
  const auto fail = [&](const std::string& message) {
    fmt::print(stderr, "lanefuzz: {}\n", message);
    code = kNothingRan;
  };
  if (!ran) fail("no kernel ran; `lanefuzz list` shows those of " + name());
  for (const std::string& glob : options_.required) {
    if (std::none_of(kernels_.begin(), kernels_.end(),
                     [&](const Kernel* k) { return MatchesGlob(glob, k->name()); })) {
      fail(fmt::format("no kernel of this run matches --require {}", Quoted(glob)));
    }
    for (const auto& [kernel, lapse] : lapses) {
      const bool is_chosen = std::find(kernels_.begin(), kernels_.end(),
                                       backend_.FindKernel(kernel)) != kernels_.end();
      if (is_chosen && MatchesGlob(glob, kernel))
        fail(fmt::format("{} is required, but {}", kernel, lapse));
    }
  }
  return code;
}

}  // namespace lanefuzz
