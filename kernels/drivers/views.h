// unary, reduce, transpose and concat: the operators on tensors of any rank and any strides.
#ifndef LANEFUZZ_KERNELS_DRIVERS_VIEWS_H_
#define LANEFUZZ_KERNELS_DRIVERS_VIEWS_H_

#include <cstddef>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

// Between consecutive elements of a type and f32, in which the microkernels below compute. Both are
// null for f32 itself.
struct Conversions {
  void (*widen)(size_t count, const void* from, float* to);
  void (*narrow)(size_t count, const float* from, void* to);
};

struct UnaryParams {
  float alpha, beta, gamma, epsilon, limit, min, max;
};

struct UnaryRow {
  const char* function;
  // `y` may be `x`.
  void (*run)(size_t count, const float* x, float* y, const UnaryParams* params);
  // y *= the factor that each element of the gate stands for.
  void (*gate)(size_t count, const float* gate, float* y, const UnaryParams* params);
};

struct UnaryMicrokernels {
  size_t tile;
  Conversions conversions;
  const UnaryRow* rows;  // one for each function
};

struct ReduceRows {
  float identity;
  // Combines all of `x` into one total, or each element into its own.
  void (*across)(size_t count, const float* x, float* total);
  void (*each)(size_t count, const float* x, float* totals);
};

struct ReduceMicrokernels {
  size_t tile;
  Conversions conversions;
  ReduceRows sum, max, min;
};

struct CopyMicrokernels {
  // Up to `tile` rows of up to `tile` elements become columns.
  using Transpose = void (*)(size_t rows, size_t columns, const void* from, size_t from_stride,
                             void* to, size_t to_stride);
  size_t row_tile;  // in bytes
  void (*copy_row)(size_t bytes, const void* from, void* to);
  size_t tile;
  Transpose transpose[3];  // for elements of 1, 2 and 4 bytes
};

void DriveUnary(const UnaryMicrokernels* microkernels, lf_kernel* kernel);
void DriveReduce(const ReduceMicrokernels* microkernels, lf_kernel* kernel);
void DriveTranspose(const CopyMicrokernels* microkernels, lf_kernel* kernel);
void DriveConcat(const CopyMicrokernels* microkernels, lf_kernel* kernel);

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_VIEWS_H_
