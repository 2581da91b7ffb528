// Bugs of XNNPACK that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// scaled-bias: wrong values.
TEST(Catalogue, ScaledBias) {
  ExpectKnownBug("f32-fully_connected-xnnpack-qc8-avx2",
                 "fully_connected type=f32 weight_type=qc8");
}

// average-bottom-rows: wrong values; reads past the input.
TEST(Catalogue, AverageBottomRows) {
  ExpectKnownBug("f32-avg_pool-xnnpack-avx2",
                 "avg_pool type=f32 input=2x1 kernel=4x1 padding=0,0,3,0");
}

// bf16-transpose: reports success, and writes no output.
TEST(Catalogue, Bf16Transpose) {
  ExpectKnownBug("bf16-transpose-xnnpack-avx2", "transpose type=bf16");
}

// bf16-concat: wrong values.
TEST(Catalogue, Bf16Concat) { ExpectKnownBug("bf16-concat-xnnpack-avx2", "concat type=bf16"); }

// empty-sum: writes no output.
TEST(Catalogue, EmptySum) {
  ExpectKnownBug("f32-reduce-xnnpack-avx2", "reduce function=sum type=f32 shape=1x0");
}

// zero-buffer-status: reports success without an operator.
TEST(Catalogue, ZeroBufferStatus) {
  ExpectKnownBug("qu8-depthwise_conv-xnnpack-strided-avx2",
                 "depthwise_conv type=qu8 padding=0,0,0,1 fail_allocations=true");
}

// qb4-aligned-weights: crashes, below AVX2.
TEST(Catalogue, Qb4AlignedWeights) {
  ExpectKnownBug("qd8-fully_connected-xnnpack-qb4-f32-sse41",
                 "fully_connected type=f32 input_type=qd8 weight_type=qb4 input_channels=32 "
                 "output_channels=5");
}

// bf16-clamp: does not clamp.
TEST(Catalogue, Bf16Clamp) {
  ExpectKnownBug("bf16-add-xnnpack-avx2", "add type=bf16 output_min=0");
}

// spare-taps: one pixel's NaN or infinity spoils another's output.
TEST(Catalogue, SpareTaps) {
  ExpectKnownBug("f32-depthwise_conv-xnnpack-avx2",
                 "depthwise_conv type=f32 padding=0,0,0,1 input_data=nan");
}

// average-freed-zeros: frees a block twice.
TEST(Catalogue, AverageFreedZeros) {
  ExpectKnownBug("f32-avg_pool-xnnpack-strided-avx2",
                 "avg_pool type=f32 fail_allocations=true then input=1x2");
}

// one-value-clamp: aborts.
TEST(Catalogue, OneValueClamp) {
  ExpectKnownBug("u8-max_pool-xnnpack-strided-avx2", "max_pool type=u8 output_max=0");
}

// tile-of-one-byte: writes no output.
TEST(Catalogue, TileOfOneByte) {
  ExpectKnownBug("bf16-add-xnnpack-avx2", "add type=bf16 threads=3");
}

// unchecked-scale-ratio: aborts.
TEST(Catalogue, UncheckedScaleRatio) {
  ExpectKnownBug("qs8-add-xnnpack-avx2", "add type=qs8 output_scale=0.00012207031");
}

// f16-inverse-scale: saturates, or loses its precision.
TEST(Catalogue, F16InverseScale) {
  ExpectKnownBug(
      "qs8-convert-xnnpack-from-f16-avx2",
      "convert type=f32 input_type=f16 output_type=qs8 output_scale=0.00001 input_data=0.001");
}

// f16-row-scale: every code saturates, in a row that spans less than 0.004.
TEST(Catalogue, F16RowScale) {
  ExpectKnownBug("qd8-convert-xnnpack-from-f16-avx2",
                 "convert type=f32 input_type=f16 output_type=qd8 shape=2 input_data=0.002,0.001");
}

// sign-of-negative-zero: −1 for −0.
TEST(Catalogue, SignOfNegativeZero) {
  ExpectKnownBug("bf16-unary-xnnpack-sign-avx2", "unary function=sign type=bf16 input_data=-0");
}

// too-few-row-scales: a wrong last row; reads past the rows' scales.
TEST(Catalogue, TooFewRowScales) {
  ExpectKnownBug(
      "qd8-fully_connected-xnnpack-qb4-f32-avx512gfni",
      "fully_connected type=f32 input_type=qd8 weight_type=qb4 batch=2 input_channels=32");
}

// stale-reduce-workspace: writes past the output, after a set-up with nothing to add up.
TEST(Catalogue, StaleReduceWorkspace) {
  ExpectKnownBug("f16-reduce-xnnpack-avx2",
                 "reduce function=mean type=f16 shape=1x0 then shape=1x2");
}

// zero-point-wraps: 127 in place of −128.
TEST(Catalogue, ZeroPointWraps) {
  ExpectKnownBug("qs8-fully_connected-xnnpack-strided-avx512",
                 "fully_connected type=qs8 input_scale=1 weight_scale=2 output_zero_point=-1 "
                 "output_scale=1 data=huge input_data=0 weight_data=0 bias_data=-2146304000");
}

// log-overflows: infinity, for an argument above 2.4·10³⁸.
TEST(Catalogue, LogOverflows) {
  ExpectKnownBug("f32-unary-xnnpack-log-avx512",
                 "unary function=log type=f32 input_data=3.4028235e+38");
}

// sigmoid-no-cutoff: NaN, for some arguments near 10³⁰ and beyond.
TEST(Catalogue, SigmoidNoCutoff) {
  ExpectKnownBug("f32-unary-xnnpack-sigmoid-avx512",
                 "unary function=sigmoid type=f32 input_data=1e+30");
}

}  // namespace
}  // namespace lanefuzz
