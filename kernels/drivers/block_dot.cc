// fully_connected and matmul over a dot product of two rows.
#include <cstring>

#include "kernels/drivers/blocks.h"
#include "kernels/drivers/drivers.h"
#include "kernels/drivers/rows.h"

namespace lanefuzz::drivers {
namespace {

struct InputScheme {
  size_t block_elements, block_bytes, alignment;
  Quantizer* quantize;
};

// By lf_input_rounding.
constexpr InputScheme kInputSchemes[] = {
    {1, 4, 4,
     [](const float* row, void* copy, int64_t n) { std::memcpy(copy, row, n * sizeof *row); }},
    {1, 2, 2, NarrowToF16},
    {1, 2, 2, NarrowToBf16},
    {32, sizeof(BlockQ8_0), alignof(BlockQ8_0), QuantizeQ8_0},
    {32, sizeof(BlockQ8_1), alignof(BlockQ8_1), QuantizeQ8_1},
    {256, sizeof(BlockQ8K), alignof(BlockQ8K), QuantizeQ8K},
};

class BlockDotDriver {
 public:
  BlockDotDriver(const lf_block_dot& dot, const lf_call& call)
      : dot_(dot), scheme_(kInputSchemes[call.contract->input_rounding]) {
    sums_[0].Resize(call.host, "sum", sizeof(float), alignof(float));
    if (dot.row_tile == 2)
      sums_[1].Resize(call.host, "sums", (kSumStride + 2) * sizeof(float), alignof(float));
  }

  void Plan(const lf_call& call, lf_plan& /*plan*/) {
    depth_ = Extent(*call.input, 0);
    row_bytes_ = depth_ / scheme_.block_elements * scheme_.block_bytes;
    row_.Resize(call.host, "input row", depth_ * sizeof(float), alignof(float));
    for (size_t rows = 1; rows == 1 || rows == dot_.row_tile; ++rows)
      blocks_[rows - 1].Resize(call.host, "quantized input", rows * row_bytes_, scheme_.alignment);
  }

  void Run(const lf_call& call) const {
    const size_t count = CountRows(*call.output);
    for (size_t row = 0, rows = 1; row < count; row += rows) {
      rows = RowsOfOneMatrix(call, row, dot_.row_tile == 2 ? 2 : 1);
      MultiplyRows(call, row, rows);
    }
  }

 private:
  static constexpr size_t kSumStride = 16;

  void MultiplyRows(const lf_call& call, size_t first, size_t rows) const {
    std::byte* const blocks = blocks_[rows - 1].data();
    float* outputs[2] = {};
    for (size_t i = 0; i < rows; ++i) {
      GatherRow(call, first + i, row_.data());
      (dot_.quantize != nullptr ? dot_.quantize : scheme_.quantize)(
          row_.data<float>(), blocks + i * row_bytes_, static_cast<int64_t>(depth_));
      outputs[i] = reinterpret_cast<float*>(RowOf(*call.output, call, first + i));
    }
    const std::byte* weights = MatrixOf(*call.weights, call, first);
    const size_t columns = Extent(*call.output, 0), stride = Stride(*call.weights, 1);
    for (size_t c = 0; c < columns; c += rows) {
      const size_t tile = Min(rows, columns - c);
      auto* const sums = sums_[tile - 1].data<float>();
      for (size_t r = 0; r < rows; r += tile) {
        std::memset(sums, 0xFF, ((tile - 1) * kSumStride + tile) * sizeof(float));  // NaN until set
        dot_.run(static_cast<int>(depth_), sums, kSumStride, weights + c * stride, stride,
                 blocks + r * row_bytes_, row_bytes_, static_cast<int>(tile));
        for (size_t i = 0; i < tile * tile; ++i)
          outputs[r + i / 2][c + i % 2] =
              FinishSum(call, sums[i / 2 * kSumStride + i % 2], c + i % 2);
      }
    }
  }

  const lf_block_dot& dot_;
  const InputScheme scheme_;
  size_t depth_ = 0, row_bytes_ = 0;
  Buffer row_, blocks_[2], sums_[2];  // the last two for one row, and for two
};

}  // namespace

void DriveBlockDot(const lf_block_dot* microkernel, lf_kernel* kernel) {
  Drive<BlockDotDriver>(microkernel, kernel);
}

const char* BlockDotDomain(const char* op) {
  return std::strcmp(op, "matmul") == 0 ? "order2 >= nk and broadcast <= groups and bias <= true"
                                        : "transposed_weights == false";
}

size_t InputBlock(lf_input_rounding rounding) { return kInputSchemes[rounding].block_elements; }

}  // namespace lanefuzz::drivers
