// The kernels that a command is about.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "fuzz/campaign/engine.h"
#include "fuzz/triage/known_bugs.h"
#include "testers/worker/backend.h"
#include "tools/cli/options.h"
#include "tools/cli/platform.h"

namespace lanefuzz {

class Subject {
 public:
  enum Use { kForCases, kForSearch };

  // Starts the workers.
  explicit Subject(const Options& options, Use use = kForCases);

  const Platform& platform() const { return platform_; }
  const Origin& origin() const { return origin_; }
  // A program that holds kernels, by the label of the native one.
  std::filesystem::path Program(const std::string& label) const;
  // The library's, as its package or else the library itself says; empty if neither does.
  std::string Version() const;
  Backend& backend() { return backend_; }
  // Those that --op and --kernel choose.
  const std::vector<const Kernel*>& kernels() const { return kernels_; }
  // Those of them that are for the case's operator and type.
  std::vector<const Kernel*> KernelsFor(const Case& c) const;

  // The backend's, or the plug-in's file name.
  std::string name() const;
  // The plug-in as built for `mode`: libfuzzer, afl or coverage. Only our own kernels have several.
  // Throws BadInput if a user's was built for the other engine.
  std::filesystem::path PluginFor(const std::string& mode) const;
  // Throws BadInput if a user's build has sanitizers after all, or other kernels than the plug-in.
  Engine::Unsanitized Unsanitized() const;
  // `lanefuzz repro` with the options that choose this backend.
  std::string ReproCommand() const;
  // The entries for the chosen kernels, unless --no-known.
  std::vector<KnownBug> KnownBugs() const;

  // The exit code of a run without findings. `lapses` says, by kernel, why one was skipped or saw
  // only weak cases; `ran` whether any ran at all.
  ExitCode JudgeCleanRun(bool ran, const std::map<std::string, std::string>& lapses) const;

 private:
  BackendSpec Spec() const;
  Backend StartBackend(Use use) const;

  const Options& options_;
  Platform platform_;
  Origin origin_;
  Backend backend_;
  std::vector<const Kernel*> kernels_;
};

}  // namespace lanefuzz
