// One row of scores on its way to the weights of a softmax: the step that `attention` and a masked
// `softmax` share. docs/transformers.md derives the bound.
#pragma once

#include <cstddef>
#include <vector>

#include "reference/arithmetic.h"
#include "reference/output.h"

namespace lanefuzz::reference {

class ScoreRow {
 public:
  enum State { kOrdinary, kWhollyMasked, kHoldsNan, kUnbounded };
  // Whether a kernel may take keys as they come, and rescale its sums when the maximum rises.
  enum Passes { kMaximumFirst, kOnline };

  struct Key {
    double score, error;  // set by the caller: scaled, and before the mask
    // Over that of the highest score, which is thus exact. A kernel's is within `slack` of it.
    double weight, slack;
    bool masked;
  };

  // The mask is [batch or 1, head or 1, query, key], and the sinks are [head].
  ScoreRow(const Operands& operands, const Operand& mask, const Operand& sinks, size_t heads,
           size_t keys, const lf_contract& contract, Passes passes);

  // The sink, if there is one, is not among them.
  std::span<Key> keys() { return std::span(keys_).first(length_); }

  // Adds the mask to the scores, and sets the weights and the sums below.
  State Weigh(size_t batch, size_t head, size_t query);

  // What an output may be in a row that is not ordinary.
  Allowed Otherwise(State state, const Output& output) const;

  // With the sink.
  double unmasked() const { return unmasked_; }
  double sum() const { return sum_; }
  double slack() const { return slack_; }
  double least_sum() const { return std::max(sum_ - slack_, 1.0); }

 private:
  State AddMask(size_t batch, size_t head, size_t query);
  double Slope(size_t head) const;

  const Operand &mask_, &sinks_;
  const lf_contract& contract_;
  Arithmetic arithmetic_;
  Passes passes_;
  size_t heads_, length_;
  double max_bias_;
  std::vector<Key> keys_;
  double unmasked_ = 0, sum_ = 0, slack_ = 0;
};

}  // namespace lanefuzz::reference
