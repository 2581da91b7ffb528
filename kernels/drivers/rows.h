// Finds the rows that meet in a product, for fully_connected and matmul alike. A row is the last
// axis of a tensor, and the output's are numbered in row-major order.
#ifndef LANEFUZZ_KERNELS_DRIVERS_ROWS_H_
#define LANEFUZZ_KERNELS_DRIVERS_ROWS_H_

#include "kernels/drivers/driver.h"
#include "kernels/drivers/low_bit.h"

namespace lanefuzz::drivers {

// Counting axes from the last.
inline size_t Extent(const lf_tensor& t, size_t back) { return t.shape[t.rank - 1 - back]; }
inline size_t Stride(const lf_tensor& t, size_t back) { return t.stride[t.rank - 1 - back]; }

inline size_t CountRows(const lf_tensor& tensor) {
  size_t rows = 1;
  for (size_t back = 1; back < tensor.rank; ++back) rows *= Extent(tensor, back);
  return rows;
}

// The start of what `tensor` gives to a row of the output, leaving out its last `inner` axes. Along
// an axis that is shorter than the output's, each index serves a group of consecutive ones.
inline std::byte* Locate(const lf_tensor& tensor, size_t inner, const lf_tensor& output,
                         size_t row) {
  std::byte* start = Data(tensor);
  for (size_t back = 1; back < tensor.rank; row /= Extent(output, back++)) {
    if (back < inner) continue;
    const size_t group = Extent(output, back) / Extent(tensor, back);
    start += row % Extent(output, back) / group * Stride(tensor, back);
  }
  return start;
}

inline std::byte* RowOf(const lf_tensor& tensor, const lf_call& call, size_t row) {
  return Locate(tensor, 1, *call.output, row);
}

inline std::byte* MatrixOf(const lf_tensor& tensor, const lf_call& call, size_t row) {
  return Locate(tensor, 2, *call.output, row);
}

// Copies a row of the input, whose elements may lie apart.
inline void GatherRow(const lf_call& call, size_t row, void* to) {
  const lf_tensor& input = *call.input;
  CopyStrided(ElementBytes(input), Extent(input, 0), RowOf(input, call, row), Stride(input, 0), to,
              ElementBytes(input));
}

// The rows from `first` on, up to `most`, that meet the same weights.
inline size_t RowsOfOneMatrix(const lf_call& call, size_t first, size_t most) {
  const size_t left = Min(most, CountRows(*call.output) - first);
  const std::byte* matrix = MatrixOf(*call.weights, call, first);
  size_t rows = 1;
  while (rows < left && MatrixOf(*call.weights, call, first + rows) == matrix) ++rows;
  return rows;
}

// Those of the row for qd8, and otherwise of the whole input.
inline Steps InputSteps(const lf_call& call, size_t row) {
  const lf_tensor* scales = lf_operand(&call, "input_scales");
  if (scales == nullptr) return {call.input->scale, call.input->zero_point};
  const lf_tensor& zero_points = *lf_operand(&call, "input_zero_points");
  return {*reinterpret_cast<const float*>(RowOf(*scales, call, row)),
          *reinterpret_cast<const int8_t*>(RowOf(zero_points, call, row))};
}

// Adds an f32 bias, and clamps. NaN passes.
inline float FinishSum(const lf_call& call, float sum, size_t column) {
  if (call.bias != nullptr) sum += static_cast<const float*>(call.bias->data)[column];
  const float min = call.params->output_min, max = call.params->output_max;
  return sum < min ? min : sum > max ? max : sum;
}

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_ROWS_H_
