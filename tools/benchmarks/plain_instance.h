// Calls a kernel as an application would: in ordinary memory, with nothing checked.
#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "testers/check/kernel.h"

namespace lanefuzz::bench {

// As the usual test names them. Each is the stream of that operand.
enum Role { kInput, kInput2, kWeights, kBias, kOutput, kRoles };

// One set-up of a case. Its user finds the tensors their memory.
struct Layer {
  lf_params params;
  std::array<lf_tensor, kRoles> tensors;  // of rank 0 where there is none
  std::array<size_t, kRoles> bytes;
};

std::vector<Layer> LayersOf(const Case& c);

// Each function throws BadInput if the kernel declines.
class PlainInstance : private lf_host {
 public:
  // The weights and bias have their data.
  PlainInstance(const Kernel& kernel, const Layer& first);
  PlainInstance(const PlainInstance&) = delete;
  PlainInstance& operator=(const PlainInstance&) = delete;
  ~PlainInstance();

  void Plan(const Layer& layer);
  void Run(const Layer& layer);

  // Spent in the kernel's own code, so not in allocating for it.
  double seconds() const { return seconds_; }

 private:
  using Memory = std::unique_ptr<void, decltype(&std::free)>;

  template <typename Function>
  void Call(const Layer& layer, Function function);
  template <typename Function>
  static auto Serve(const lf_host* host, Function function);

  const Kernel& kernel_;
  void* state_;
  std::vector<Memory> allocations_;
  std::vector<std::byte> scratch_;
  double seconds_ = 0;
};

// Throws BadInput if the plug-in has no such kernel.
const Kernel& KernelNamed(const std::vector<Kernel>& kernels, std::string_view name);

}  // namespace lanefuzz::bench
