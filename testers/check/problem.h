// A case made concrete: its tensors, its quantization, and the values that its output may take.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "reference/operands.h"
#include "testers/case/operator.h"
#include "testers/check/data.h"
#include "testers/tensor/descriptor.h"

namespace lanefuzz {

// The allowed values of one set-up's output under one contract.
struct Expectation {
  std::vector<reference::Allowed> allowed;
  bool weak = false;
  uint32_t observations = 0;
};

// Kernels that get the same case share one Problem, and so one run of the reference. Its storage
// is reused from case to case.
class Problem {
 public:
  struct Stage {
    Geometry geometry;
    reference::Operands operands;
    reference::Exact exact;
    // Less the zero point, and as the kernel gets them. Weights and bias are in the first stage.
    std::array<std::vector<double>, kOutput> values;
    std::array<std::vector<std::byte>, kOutput> packed;
    Expectation expectation;
    std::optional<lf_contract> expectation_contract;
  };

  // `c` must be valid. Generated 8-bit weights stay within `weight_range`.
  void Prepare(const Case& c, const IntegerRange& weight_range = {});

  const Case& the_case() const { return case_; }
  const Stage& stage(size_t setup) const { return stages_[setup]; }
  const Quantization& quantization(Role role) const { return quantization_[role]; }
  const Expectation& Expect(size_t setup, const lf_contract& contract);

 private:
  void ChooseInputQuantization();
  void Evaluate(size_t setup);
  void ChooseOutputScale();
  void ChooseClamps();

  Case case_;
  IntegerRange weight_range_;
  std::array<Quantization, kRoles> quantization_;
  std::vector<Stage> stages_;  // only grows
};

}  // namespace lanefuzz
