// Measures what inputs and cases of one operator cover, in a probe process for each variant.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "fuzz/campaign/engine.h"
#include "fuzz/corpus/cover.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

class FeatureMeter {
 public:
  // The groups are all of one operator.
  FeatureMeter(const std::filesystem::path& probe, const BackendSpec& spec,
               const std::vector<KernelGroup>& groups);

  // Both give nothing if a kernel ended its process. An input has edges, by the magnitude of their
  // counts, and semantic features; a case runs as it is, and has edges alone.
  std::optional<Features> OfInput(std::string_view input);
  std::optional<Features> OfCase(const Case& c);

 private:
  struct Probe {
    Command command;
    Descriptor channel;
    std::unique_ptr<Process> process;  // null until it is needed
  };

  void Start(Probe& probe);
  std::optional<Features> Ask(const std::string& request);

  Log log_;
  std::vector<Probe> probes_;
};

}  // namespace lanefuzz
