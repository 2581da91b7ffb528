// A plug-in's kernels, run in worker processes so that nothing they do can harm the caller.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "testers/worker/process.h"
#include "testers/worker/protocol.h"

namespace lanefuzz {

struct BackendSpec {
  std::filesystem::path worker;
  std::filesystem::path plugin;
  std::vector<std::string> launcher;     // such as an emulator, with its arguments
  std::vector<std::string> environment;  // NAME=value
  std::optional<std::string> variant;    // the only one to start
  // GLOB=CPU: what the emulator is to be for the variants that match, such as a vector length.
  std::vector<std::string> emulated_cpus;
  // Runs those variants where the launcher is no emulator, and the others need none.
  std::string spare_emulator;

  std::vector<std::string> LauncherFor(const std::string& of_variant) const;
  // Empty if the variant takes the emulator's default.
  std::string EmulatedCpu(const std::string& of_variant) const;
  // `environment`, and what tells the emulator of that CPU.
  std::vector<std::string> EnvironmentFor(const std::string& of_variant) const;
};

// Whatever can run a case on a kernel. Tests of the shrinker use one that needs no process.
class Judge {
 public:
  virtual ~Judge() = default;
  virtual const std::vector<Kernel>& kernels() const = 0;
  // Under both placements.
  virtual Verdict Check(const Kernel& kernel, const Case& c, const CheckOptions& options) = 0;

  // Null if there is none.
  const Kernel* FindKernel(std::string_view name) const;
};

class Backend : public Judge {
 public:
  // Starts a worker for each variant. Throws BadInput if the plug-in cannot be used.
  explicit Backend(BackendSpec spec);
  // For another build of the same kernels. A worker starts when it is first needed.
  Backend(BackendSpec spec, const Backend& twin);

  const std::vector<Kernel>& kernels() const override { return kernels_; }
  Verdict Check(const Kernel& kernel, const Case& c, const CheckOptions& options) override {
    return Run(kernel, c, options, {}).verdict;
  }
  // As Check, or with inputs to sweep, as MeasureAccuracy.
  Reply Run(const Kernel& kernel, const Case& c, const CheckOptions& options, InputSpan swept);

  // Has Check call `tend` as it starts and every few milliseconds while it waits. Once that has
  // thrown, the backend is of no more use.
  void WhileChecking(std::function<void()> tend) { tend_ = std::move(tend); }

  const BackendSpec& spec() const { return spec_; }
  const std::string& library() const { return library_; }
  bool starts_threads() const { return starts_threads_; }

 private:
  struct Worker {
    Descriptor channel;
    Log log;
    std::unique_ptr<Process> process;
  };

  void Launch(const std::string& variant);
  Greeting AwaitGreeting(const std::string& variant);
  std::optional<Reply> Ask(Worker& worker, const Request& request,
                           std::chrono::milliseconds timeout) const;

  BackendSpec spec_;
  std::function<void()> tend_;
  std::string library_;
  bool starts_threads_ = false;
  std::vector<Kernel> kernels_;
  std::map<std::string, Worker> workers_;  // by variant
};

}  // namespace lanefuzz
