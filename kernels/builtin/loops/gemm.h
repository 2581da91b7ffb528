// GEMM and indirect GEMM: a tile of kRows by kVectors sums, held in registers.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_GEMM_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_GEMM_H_

#include <type_traits>

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/packing.h"

namespace lanefuzz::builtin {
namespace {

template <typename Format, size_t kRows, size_t kVectors>
class GemmTile {
  using Element = typename Format::Element;
  using Lanes = typename Format::Lanes;
  using Lane = typename Lanes::Lane;
  using Vector = typename Lanes::Vector;

  static constexpr size_t kLanes = Lanes::kLanes;
  static constexpr size_t kChunk = kLanes * Lanes::kGroup;  // the elements of one operand vector
  static constexpr size_t kBlock = 64;                      // inputs widened at a time
  static constexpr size_t kColumns = kVectors * kLanes;
  static constexpr size_t kDepth = std::is_same_v<Element, Lane> ? 1 : kChunk;
  using Layout = Packed<Format, kColumns, Weights::kElements>;

 public:
  // A tile with fewer than kRows rows repeats its last one, and does not store the repeats.
  static void Direct(size_t rows, size_t columns, size_t depth, const void* input,
                     size_t input_stride, const void* weights, void* output, size_t output_stride,
                     const lf_numerics* numerics) {
    if constexpr (kRows > 1) {
      if (rows == 1) {  // a batch of one, where the repeats would be most of the work
        return GemmTile<Format, 1, kVectors>::Direct(rows, columns, depth, input, input_stride,
                                                     weights, output, output_stride, numerics);
      }
    }
    GemmTile tile(weights, *numerics);
    tile.Accumulate(depth,
                    [=](size_t r) LF_LAMBDA { return At(input, Min(r, rows - 1) * input_stride); });
    tile.Store(rows, columns, weights, output, output_stride, *numerics);
  }

  static void Indirect(size_t rows, size_t columns, size_t taps, size_t depth,
                       const lf_indirection* input, const void* weights, void* output,
                       size_t output_stride, const lf_numerics* numerics) {
    GemmTile tile(weights, *numerics);
    const lf_indirection windows = *input;
    for (size_t tap = 0; tap < taps; ++tap) {
      tile.Accumulate(depth,
                      [=](size_t r) LF_LAMBDA { return lf_tap(&windows, Min(r, rows - 1), tap); });
    }
    tile.Store(rows, columns, weights, output, output_stride, *numerics);
  }

 private:
  LF_INLINE GemmTile(const void* packed, const lf_numerics& numerics)
      : weights_(At<Element>(packed, Layout::kFirstWeight)),
        weight_zero_point_(numerics.weight_zero_point) {
#pragma unroll
    for (size_t v = 0; v < kVectors; ++v) {
      const auto bias = Read<Vector>(At(packed, v * sizeof(Vector)));
#pragma unroll
      for (size_t r = 0; r < kRows; ++r) sums_[r][v] = bias;
    }
  }

  // Adds the products of `depth` inputs from each `row(r)` with the next weights.
  template <typename Row>
  LF_INLINE void Accumulate(size_t depth, Row row) {
    const Element* inputs[kRows];
#pragma unroll
    for (size_t r = 0; r < kRows; ++r) inputs[r] = At<Element>(row(r), 0);

    if constexpr (std::is_same_v<Element, Lane>) {
      Multiply(inputs, depth);
    } else {
      // Narrow inputs are widened a block at a time, and broadcast from memory like wide ones.
      Lane widened[kRows][kBlock / Lanes::kGroup];
      for (size_t begin = 0; begin < depth; begin += kBlock) {
        const size_t block = Min(kBlock, depth - begin);
#pragma nounroll
        for (size_t k = 0; k < block; k += kChunk) {
#pragma unroll
          for (size_t r = 0; r < kRows; ++r) {
            Write(&widened[r][k / Lanes::kGroup],
                  Lanes::LoadGroups(inputs[r] + begin + k, Min(kChunk, block - k)));
          }
        }
        Multiply(widened, DivideUp(block, Lanes::kGroup));
      }
    }
  }

  // Less their zero point, in whatever form MulAdd takes that.
  LF_INLINE auto LoadWeights(size_t v) const {
    const Vector weights = Lanes::LoadGroups(weights_ + v * kChunk, kChunk);
    if constexpr (std::is_same_v<Element, uint8_t>) {
      return Lanes::SubtractFromGroups(weights, weight_zero_point_);
    } else {
      return weights;
    }
  }

  template <typename Inputs>
  LF_INLINE void Multiply(const Inputs& inputs, size_t groups) {
#pragma nounroll
    for (size_t k = 0; k < groups; ++k) {
      decltype(LoadWeights(0)) weights[kVectors];
#pragma unroll
      for (size_t v = 0; v < kVectors; ++v) weights[v] = LoadWeights(v);
      weights_ += kVectors * kChunk;
#pragma unroll
      for (size_t r = 0; r < kRows; ++r) {
        const Vector input = Lanes::Splat(inputs[r][k]);
#pragma unroll
        for (size_t v = 0; v < kVectors; ++v) {
          sums_[r][v] = Lanes::MulAdd(input, weights[v], sums_[r][v]);
        }
      }
    }
  }

  LF_INLINE void Store(size_t rows, size_t columns, const void* packed, void* output,
                       size_t output_stride, const lf_numerics& numerics) const {
    const Format format(numerics);
#pragma unroll
    for (size_t v = 0; v < kVectors; ++v) {
      if (v * kLanes >= columns) continue;
      const size_t n = Min(kLanes, columns - v * kLanes);
      const void* multipliers = At(packed, Layout::kMultipliers + v * sizeof(Vector));
#pragma unroll
      for (size_t r = 0; r < kRows; ++r) {
        if (r >= rows) continue;
        Lanes::Store(At<Element>(output, r * output_stride) + v * kLanes,
                     format.Finish(sums_[r][v], multipliers), n);
      }
    }
  }

  Vector sums_[kRows][kVectors];
  const Element* weights_;
  int32_t weight_zero_point_;

 public:
  static constexpr lf_gemm kDirect = {sizeof(lf_gemm),  kRows,  kColumns,
                                      Layout::kPacking, Direct, kDepth};
  static constexpr lf_igemm kIndirect = {sizeof(lf_igemm), kRows, kColumns, Layout::kPacking,
                                         Indirect};
};

template <typename Format, size_t kRows, size_t kVectors>
constexpr lf_gemm kGemm = GemmTile<Format, kRows, kVectors>::kDirect;

template <typename Format, size_t kRows, size_t kVectors>
constexpr lf_igemm kIgemm = GemmTile<Format, kRows, kVectors>::kIndirect;

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_GEMM_H_
