#include "tools/benchmarks/plain_instance.h"

#include <algorithm>
#include <new>

#include "testers/case/layout.h"
#include "testers/check/arguments.h"
#include "testers/check/problem.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {

std::vector<Layer> LayersOf(const Case& c) {
  Problem problem;
  problem.Prepare(c);
  std::vector<Layer> layers(c.setups.size());
  for (size_t i = 0; i < layers.size(); ++i) {
    const Problem::Stage& stage = problem.stage(i);
    layers[i].params = stage.operands.params;
    for (size_t j = 0; j < c.op->operands.size(); ++j) {
      if (stage.geometry.shapes[j].rank == 0) continue;
      const Operand& operand = c.op->operands[j];
      const TensorDescriptor tensor = Describe(*c.op, c.setups[i], stage.geometry, j);
      layers[i].tensors.at(operand.stream) =
          Named(tensor.View(nullptr), operand, stage.operands[j]);
      layers[i].bytes[operand.stream] = tensor.TotalSize();
    }
  }
  return layers;
}

template <typename Function>
void PlainInstance::Call(const Layer& layer, Function function) {
  const auto tensor = [&](Role role) {
    return layer.tensors[role].rank > 0 ? &layer.tensors[role] : nullptr;
  };
  const lf_call call = {sizeof call,     this,
                        &layer.params,   tensor(kInput),
                        tensor(kInput2), tensor(kWeights),
                        tensor(kBias),   tensor(kOutput),
                        scratch_.data(), &kernel_.declared.contract};
  const Stopwatch stopwatch;
  const char* reason = function(&call);
  seconds_ += stopwatch.Seconds();
  if (reason != nullptr) throw BadInput("{} declines: {}", kernel_.name(), reason);
}

template <typename Function>
auto PlainInstance::Serve(const lf_host* host, Function function) {
  auto& self = *const_cast<PlainInstance*>(static_cast<const PlainInstance*>(host));
  const Stopwatch stopwatch;
  const auto result = function(self.allocations_);
  self.seconds_ -= stopwatch.Seconds();
  return result;
}

PlainInstance::PlainInstance(const Kernel& kernel, const Layer& first)
    : lf_host{.struct_size = sizeof(lf_host)},
      kernel_(kernel),
      state_(const_cast<void*>(kernel.functions.context)) {
  allocate = [](const lf_host* host, const char*, size_t bytes, size_t alignment) {
    return Serve(host, [&](std::vector<Memory>& allocations) {
      void* memory = nullptr;
      if (posix_memalign(&memory, std::max(alignment, sizeof memory), bytes) != 0) std::abort();
      return allocations.emplace_back(memory, std::free).get();
    });
  };
  release = [](const lf_host* host, void* memory) {
    Serve(host, [&](std::vector<Memory>& allocations) {
      return std::erase_if(allocations, [&](const Memory& m) { return m.get() == memory; });
    });
  };
  set_implementation = [](const lf_host*, const char*) {};
  const lf_kernel& functions = kernel.functions;
  Call(first,
       [&](const lf_call* call) { return functions.create(functions.context, call, &state_); });
}

PlainInstance::~PlainInstance() {
  if (kernel_.functions.destroy != nullptr) kernel_.functions.destroy(state_);
}

void PlainInstance::Plan(const Layer& layer) {
  lf_plan plan{.struct_size = sizeof plan};
  Call(layer, [&](const lf_call* call) { return kernel_.functions.plan(state_, call, &plan); });
  scratch_ = std::vector<std::byte>(plan.scratch_bytes);
}

void PlainInstance::Run(const Layer& layer) {
  Call(layer, [&](const lf_call* call) { return kernel_.functions.run(state_, call); });
}

const Kernel& KernelNamed(const std::vector<Kernel>& kernels, std::string_view name) {
  for (const Kernel& kernel : kernels) {
    if (kernel.name() != name) continue;
    if (kernel.runnable()) return kernel;
    throw BadInput("{} needs a CPU with {}", name, kernel.declared.missing_cpu);
  }
  throw BadInput("there is no kernel {}", Quoted(name));
}

}  // namespace lanefuzz::bench
