#include "tools/cli/subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "fuzz/triage/describe.h"
#include "testers/check/shared_object.h"
#include "testers/operators/registry.h"
#include "testers/text/words.h"
#include "tools/cli/installation.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace fs = std::filesystem;

Subject::Subject(const Options& options, Use use)
    : options_(options),
      platform_(options),
      origin_(platform_.ReadOrigin()),
      backend_(StartBackend(use)) {
  const Operator* op = options.op.empty() ? nullptr : &FindOperator(Lowercase(options.op));
  for (const Kernel& kernel : backend_.kernels()) {
    if ((op == nullptr || kernel.op == op) && MatchesGlob(options.kernel, kernel.name()))
      kernels_.push_back(&kernel);
  }
}

BackendSpec Subject::Spec() const {
  BackendSpec spec{Program("//testers/worker:worker"),
                   options_.plugin.empty() ? PluginFor("libfuzzer") : fs::path(options_.plugin)};
  for (const std::string_view word : Words(options_.run_under)) spec.launcher.emplace_back(word);
  // Jobs already use every core, so a thread that spins only delays the one that it waits for.
  spec.environment = {"OMP_WAIT_POLICY=passive"};
  spec.emulated_cpus = platform_.emulated_cpus();
  if (platform_.is_foreign()) {
    if (spec.launcher.empty()) spec.launcher = {origin_.emulator};
    spec.environment.push_back("QEMU_LD_PREFIX=" + origin_.sysroot);
  } else if (spec.launcher.empty()) {
    spec.spare_emulator = platform_.row().emulator;
  }
  spec.launcher.insert(spec.launcher.end(), origin_.loader.begin(), origin_.loader.end());
  // A library from a prefix may need that prefix's newer C++ runtime, which must load first.
  if (!options_.library_prefix.empty()) {
    const fs::path libraries = fs::absolute(fs::path(options_.library_prefix) / "lib");
    const char* path = std::getenv("LD_LIBRARY_PATH");
    spec.environment.push_back("LD_LIBRARY_PATH=" + libraries.string() +
                               (path != nullptr ? std::string(":") + path : ""));
  }
  return spec;
}

// Workers start sooner without sanitizers, and a search that finds nothing needs no others.
Backend Subject::StartBackend(Use use) const {
  if (use != kForSearch || !options_.plugin.empty() || !platform_.TakesTurns())
    return Backend(Spec());
  return {Spec(), Backend(Unsanitized().InPlaceOf(Spec()))};
}

fs::path Subject::Program(const std::string& label) const {
  return BuiltFile(platform_.ForKernels(label));
}

std::string Subject::Version() const {
  if (!origin_.version.empty()) return origin_.version;
  const std::string& library = backend_.library();
  std::string last = library.substr(library.rfind(' ') + 1);
  return MatchesGlob("[0-9]*.*", last) ? last : "";
}

std::vector<const Kernel*> Subject::KernelsFor(const Case& c) const {
  std::vector<const Kernel*> kernels = kernels_;
  std::erase_if(kernels, [&](const Kernel* k) { return !k->IsFor(c); });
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
  return BuiltFile(platform_.BackendPlugin(mode));
}

Engine::Unsanitized Subject::Unsanitized() const {
  Engine::Unsanitized files{
      BuiltFile("//fuzz:unsanitized_target"),
      options_.plugin.empty() ? PluginFor("") : fs::path(options_.unsanitized),
      BuiltFile("//testers/worker:unsanitized_worker")};
  if (options_.plugin.empty()) return files;
  RequireUnsanitized(files.plugin);
  const Backend twin(files.InPlaceOf(backend_.spec()));
  const auto identity = [](const Kernel& k) { return std::tie(k.name(), k.op, k.domain); };
  if (!std::ranges::equal(twin.kernels(), backend_.kernels(), {}, identity, identity))
    throw BadInput("{} does not have the same kernels as {}", options_.unsanitized,
                   options_.plugin);
  return files;
}

std::string Subject::ReproCommand() const {
  std::string command = ShellQuote(ProgramName()) + " repro";
  const auto add = [&](std::string_view flag, const std::string& value) {
    if (!value.empty()) command += fmt::format(" {} {}", flag, ShellQuote(value));
  };
  // Even where they are the default, so that the line means the same at any desk.
  add("--arch", platform_.arch() == kPlainArchitecture ? "" : platform_.arch());
  add("--backend", options_.backend == "builtin" ? "" : options_.backend);
  add("--suite", origin_.suite);
  add("--plugin", options_.plugin);
  add("--library-prefix", options_.library_prefix);
  add("--run-under", options_.run_under);
  return command;
}

std::vector<KnownBug> Subject::KnownBugs() const {
  if (options_.no_known) return {};
  const fs::path file =
      options_.known.empty() ? CorpusRoot() / "known_bugs.txt" : fs::path(options_.known);
  std::vector<KnownBug> bugs = ParseKnownBugs(ReadFile(file), file.string(),
                                              options_.known.empty() ? Lowercase(name()) : "");
  for (const KnownBug& bug : bugs) {
    const auto require = [&](const char* what, const std::string& word,
                             const std::vector<std::string>& names) {
      if (std::ranges::count(names, word) > 0) return;
      throw BadInput("{}: bug {}: {}", file.string(), Quoted(bug.name),
                     UnknownName(what, word, {names.begin(), names.end()}).what());
    };
    for (const std::string& arch : bug.archs)
      require("architecture", arch, NamesIn(kArchitectures));
    for (const std::string& suite : bug.suites) require("suite", suite, kSuites);
  }
  // Our own list serves every backend and CPU, so only a user's is suspected of slips.
  const auto warn = [&](const std::string& words) {
    if (!options_.known.empty()) PrintTo(stderr, "lanefuzz: {}: {}\n", file.string(), words);
  };
  const auto is_foreign = [&](const KnownBug& bug) { return bug.backend != Lowercase(name()); };
  if (std::erase_if(bugs, is_foreign) > 0 && bugs.empty())
    warn("no entry has the backend " + Quoted(name()));
  std::erase_if(bugs, [&](const KnownBug& bug) {
    if (!bug.IsABug() || !bug.IsOn(platform_.arch()) || !bug.IsIn(origin_.suite, Version()))
      return true;
    const auto is_about = [&](const Kernel& k) {
      return k.op == bug.scope.op && bug.scope.HasKernel(k.name());
    };
    if (std::ranges::none_of(backend_.kernels(), is_about))
      warn(fmt::format("bug {} matches no kernel", Quoted(bug.name)));
    return std::ranges::none_of(kernels_, [&](auto* k) { return k->runnable() && is_about(*k); });
  });
  return bugs;
}

ExitCode Subject::JudgeCleanRun(bool ran, const std::map<std::string, std::string>& lapses) const {
  ExitCode code = kClean;
  const auto fail = [&](const std::string& message) {
    PrintTo(stderr, "lanefuzz: {}\n", message);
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
