// A case made concrete: its tensors, its quantization, and the values that its output may take.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "reference/operands.h"
#include "testers/case/operator.h"
#include "testers/check/data.h"
#include "testers/check/sample.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

struct Quantization {
  float scale = 1;
  int32_t zero_point = 0;
  std::vector<float> channel_scales;
};

// Thrown where a plug-in's own reference has gone wrong, and the process lives on.
struct ReferenceFailure {
  Verdict verdict;
};

// The allowed values of one set-up's outputs, one after another, under one contract.
struct Expectation {
  std::vector<reference::Allowed> allowed;
  bool weak = false;
  uint32_t observations = 0, unchecked = 0;  // as in a Verdict
};

// Kernels that get the same case share one Problem, and so one run of the reference. Its storage
// is reused from case to case.
class Problem {
 public:
  struct Tensor {
    std::vector<double> values;               // of Format::stored, less the zero point
    std::vector<std::byte> packed;            // as the kernel gets them
    std::vector<double> decoded, magnitudes;  // of a format of blocks
  };

  struct Stage {
    Geometry geometry;
    reference::Operands operands;
    RowFlags sample;
    reference::Exact exact;
    // By operand. A constant is in the first stage alone.
    std::array<Tensor, kMaxOperands> tensors;
    std::vector<lf_field> fields;
    Expectation expectation;
    std::optional<lf_contract> expectation_contract;
  };

  // `c` must be valid. May throw ReferenceFailure. Generated 8-bit weights stay within
  // `weight_range`.
  void Prepare(const Case& c, const IntegerRange& weight_range = {});

  const Case& the_case() const { return case_; }
  const Stage& stage(size_t setup) const { return stages_[setup]; }
  const Tensor& tensor(size_t setup, size_t operand) const {
    return stages_[case_.op->operands[operand].use == Operand::kConstant ? 0 : setup]
        .tensors[operand];
  }
  const Format& format(size_t operand) const { return *stages_[0].operands[operand].format; }
  const Quantization& quantization(size_t operand) const { return quantization_[operand]; }
  const Expectation& Expect(size_t setup, const lf_contract& contract);
  // The allowed values under another sample than the set-up's own.
  std::vector<reference::Allowed> AllowedIn(const RowFlags& sample, size_t setup,
                                            const lf_contract& contract) const;

 private:
  void ChooseQuantization();
  void Generate(size_t setup, size_t operand);
  void Evaluate(size_t setup);
  void ChooseOutputScale();
  void ChooseClamps();

  Case case_;
  IntegerRange weight_range_;
  std::array<Quantization, kMaxOperands> quantization_;
  std::vector<Stage> stages_;  // only grows
};

}  // namespace lanefuzz
