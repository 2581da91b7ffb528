// fully_connected and matmul of qd8 or qs8 inputs, and weights of 8 or 4 bits, giving f32.
#include <cstring>

#include "kernels/drivers/low_bit.h"
#include "kernels/drivers/rows.h"

namespace lanefuzz::drivers {
namespace {

// The scales of one matrix of weights.
class WeightScales {
 public:
  WeightScales(const lf_call& call, size_t row)
      : weights_(*call.weights), scales_(lf_operand(&call, "weight_scales")) {
    if (scales_ != nullptr) matrix_ = MatrixOf(*scales_, call, row);
  }

  // The weights that share one.
  size_t Block() const {
    return Extent(weights_, 0) / (scales_ != nullptr ? Extent(*scales_, 0) : 1);
  }

  float At(size_t column, size_t block) const {
    if (scales_ == nullptr)
      return weights_.channel_scales != nullptr ? weights_.channel_scales[column] : weights_.scale;
    // A bf16 is the upper bytes of an f32.
    const size_t bytes = ElementBytes(*scales_);
    float scale = 0;
    std::memcpy(reinterpret_cast<std::byte*>(&scale + 1) - bytes,
                matrix_ + column * Stride(*scales_, 1) + block * bytes, bytes);
    return scale;
  }

 private:
  const lf_tensor& weights_;
  const lf_tensor* scales_;
  const std::byte* matrix_ = nullptr;
};

class IntegerDotDriver {
 public:
  IntegerDotDriver(const IntegerDot& dot, const lf_call& /*call*/) : dot_(dot) {}

  void Plan(const lf_call& call, lf_plan& plan) {
    depth_ = Extent(*call.input, 0);
    gathers_ = Stride(*call.input, 0) != 1;
    if (gathers_) plan.scratch_bytes = kRows * depth_;
  }

  void Run(const lf_call& call) {
    for (size_t first = 0, rows = 0; first < CountRows(*call.output); first += rows) {
      rows = RowsOfOneMatrix(call, first, kRows);
      // A short tile repeats its last row.
      for (size_t r = 0; r < kRows; ++r) TakeRow(call, first + Min(r, rows - 1), r);
      const std::byte* weights = MatrixOf(*call.weights, call, first);
      const WeightScales scales(call, first);
      for (size_t c = 0; c < Extent(*call.output, 0); ++c) {
        float sums[kRows] = {};
        AddColumn(*call.weights, weights + c * Stride(*call.weights, 1), scales, c, sums);
        for (size_t r = 0; r < rows; ++r)
          outputs_[r][c] = FinishSum(call, sums[r] * steps_[r].scale, c);
      }
    }
  }

 private:
  static constexpr size_t kRows = IntegerDot::kRows;

  void TakeRow(const lf_call& call, size_t row, size_t r) {
    std::byte* input = RowOf(*call.input, call, row);
    if (gathers_) GatherRow(call, row, input = static_cast<std::byte*>(call.scratch) + r * depth_);
    inputs_[r] = reinterpret_cast<const int8_t*>(input);
    outputs_[r] = reinterpret_cast<float*>(RowOf(*call.output, call, row));
    steps_[r] = InputSteps(call, row);
  }

  void AddColumn(const lf_tensor& weights, const std::byte* column, const WeightScales& scales,
                 size_t c, float* sums) const {
    const size_t block = scales.Block();
    for (size_t k = 0, count = 0; k < depth_; k += count) {
      count = Min(IntegerDot::kPiece, block - k % block);
      int8_t codes[IntegerDot::kPiece];
      const bool has_nibbles = weights.block_elements == 2;
      if (has_nibbles) dot_.unpack(count, column + k / 2, codes);
      const int8_t* inputs[kRows];
      int32_t zero_points[kRows], products[kRows];
      for (size_t r = 0; r < kRows; ++r) {
        inputs[r] = inputs_[r] + k;
        zero_points[r] = steps_[r].zero_point;
      }
      dot_.run(count, inputs, zero_points,
               has_nibbles ? codes : reinterpret_cast<const int8_t*>(column + k), products);
      const float scale = scales.At(c, k / block);
      for (size_t r = 0; r < kRows; ++r) sums[r] += scale * static_cast<float>(products[r]);
    }
  }

  const IntegerDot& dot_;
  size_t depth_ = 0;
  bool gathers_ = false;
  const int8_t* inputs_[kRows] = {};
  float* outputs_[kRows] = {};
  Steps steps_[kRows] = {};
};

}  // namespace

void DriveIntegerDot(const IntegerDot* microkernel, lf_kernel* kernel) {
  Drive<IntegerDotDriver>(microkernel, kernel);
}

}  // namespace lanefuzz::drivers
