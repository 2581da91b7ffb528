// One fuzz target, running under an engine.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/target/shared_job.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// The programs of one engine.
struct Engine {
  enum Name { kLibFuzzer, kAfl };

  // Our own engine, the same kernels and a worker, all with no sanitizer.
  struct Unsanitized {
    std::filesystem::path target, plugin, worker;

    BackendSpec InPlaceOf(BackendSpec sanitized) const;
  };

  Name name = kLibFuzzer;
  std::filesystem::path target;
  std::filesystem::path mutator;  // AFL++ loads it as a shared object
  std::filesystem::path plugin;   // as instrumented for this engine
  bool without_mutator = false;
  bool without_features = false;
  bool without_large_cases = false;
  std::optional<Unsanitized> unsanitized;  // none if every slice is sanitized
};

// The kernels that one process can run: those of an operator in a variant.
struct KernelGroup {
  const Operator* op;
  std::string variant;
  std::string kernel_glob;
  std::string centres;  // of its Vicinity
};
using Centres = std::map<const Operator*, std::string>;

class EngineRun {
 public:
  // Sets the job up in shared memory, for the caller to add its limits and scopes to.
  EngineRun(const Engine& engine, const Backend& backend, const KernelGroup& group,
            bool is_sanitized = true);
  EngineRun(const EngineRun&) = delete;
  EngineRun& operator=(const EngineRun&) = delete;
  ~EngineRun();

  // Fuzzes from the shared job's first inputs. A sanitized run keeps inputs in a folder `queue`
  // below `work`, and another in the shared job's population.
  void Fuzz(const std::filesystem::path& work, uint32_t seed);
  void Stop() { process_.reset(); }

  SharedJob& shared() const { return *shared_; }
  Process& process() const { return *process_; }
  const Log& log() const { return log_; }
  // In the shared job's order.
  const std::vector<const Kernel*>& kernels() const { return kernels_; }

 private:
  void Launch(Command command);

  const Engine& engine_;
  const Backend& backend_;
  const bool is_sanitized_;
  Descriptor shared_file_;
  SharedJob* shared_;
  std::vector<const Kernel*> kernels_;
  Log log_;
  std::unique_ptr<Process> process_;
};

// Each group that has a kernel among `kernels` which can run here.
std::vector<KernelGroup> GroupsOf(const std::vector<const Kernel*>& kernels,
                                  const std::string& kernel_glob, const Centres& centres = {});

}  // namespace lanefuzz
