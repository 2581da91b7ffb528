// From a case and a kernel to a verdict. Fuzz targets, `repro`, the shrinker and regression tests
// all end here.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "testers/check/arena.h"
#include "testers/check/kernel.h"
#include "testers/check/problem.h"
#include "testers/check/staged_tensor.h"

namespace lanefuzz {

// Keep one for many cases: it reuses its memory, and the reference's result while the case stays.
// A crash, hang or sanitizer report does not return; see sentinel.h.
class Checker {
 public:
  // `c` is valid, and of the kernel's operator and type.
  Verdict Check(const Kernel& kernel, const Case& c, Placement placement);

  // Under both placements. Of two failures, it gives the one that says more.
  Verdict Check(const Kernel& kernel, const Case& c);

  // Of the last run, if it got as far as comparing.
  const Problem& problem() const { return problem_; }
  std::span<const double> output(size_t operand) const { return outputs_[operand]; }

 private:
  Verdict RunCase(Placement placement, size_t failing_allocation);
  void Describe(size_t operand, size_t setup, lf_sides least_border = {});
  void Place(size_t operand, size_t setup, BufferSpec spec, bool reuse);
  lf_call Call(size_t setup) const;
  Verdict RunSetups(void* state);
  std::optional<Verdict> PlaceBuffers(size_t setup, const lf_plan& plan);
  Verdict Run(void* state, size_t setup);
  std::optional<Verdict> InspectMemory(size_t setup);
  void CompareUnwrittenRows(size_t setup, Verdict& verdict) const;

  const Kernel* kernel_ = nullptr;
  Problem problem_;
  std::span<const Operand> operands_;
  std::array<StagedTensor, kMaxOperands> tensors_;
  std::array<const lf_tensor*, kMaxOperands> views_{};
  Buffer* scratch_ = nullptr;
  std::array<std::vector<double>, kMaxOperands> outputs_;  // by operand
};

}  // namespace lanefuzz
