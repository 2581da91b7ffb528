// Dot products of rows that differ in format.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_DOT_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_DOT_H_

#include "kernels/builtin/loops/blocks.h"
#include "kernels/builtin/loops/quantize.h"
#include "kernels/builtin/low_bit.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa>
class Dots {
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  using Codes = typename Isa::Codes;
  using Reals = typename Floats::Vector;

  // Each of these adds to `sum` the products of one step along two rows, from element k on.

  template <typename Weight, typename Input>
  LF_INLINE static Reals AddFloats(const void* w, const void* x, size_t k, size_t n, Reals sum) {
    return Floats::MulAdd(Floats::Load(At<Weight>(w, 0) + k, n),
                          Floats::Load(At<Input>(x, 0) + k, n), sum);
  }

  LF_INLINE static Reals AddScaled(typename Ints::Vector products, float scale, Reals sum) {
    return Floats::Add(Ints::Scale(products, Floats::Splat(scale)), sum);
  }

  LF_INLINE static Reals AddToOneLane(float term, Reals sum) {
    return Floats::Add(Floats::Fill(Floats::Splat(term), 1, 0), sum);
  }

  LF_INLINE static Reals AddQ8_0(const void* weights, const void* input, size_t k, size_t /*n*/,
                                 Reals sum) {
    const BlockQ8_0 &w = At<BlockQ8_0>(weights, 0)[k / 32], &x = At<BlockQ8_0>(input, 0)[k / 32];
    return AddScaled(Codes::Dot(Codes::Load(w.codes), Codes::Load(x.codes)),
                     FromHalf<Isa>(w.scale) * FromHalf<Isa>(x.scale), sum);
  }

  LF_INLINE static Reals AddQ4_0(const void* weights, const void* input, size_t k, size_t /*n*/,
                                 Reals sum) {
    const BlockQ4_0& w = At<BlockQ4_0>(weights, 0)[k / 32];
    const BlockQ8_0& x = At<BlockQ8_0>(input, 0)[k / 32];
    const auto centered = Codes::Subtract(Codes::Halves(w.nibbles), 8);
    return AddScaled(Codes::Dot(centered, Codes::Load(x.codes)),
                     FromHalf<Isa>(w.scale) * FromHalf<Isa>(x.scale), sum);
  }

  LF_INLINE static Reals AddQ4_1(const void* weights, const void* input, size_t k, size_t /*n*/,
                                 Reals sum) {
    const BlockQ4_1& w = At<BlockQ4_1>(weights, 0)[k / 32];
    const auto& x = At<drivers::BlockQ8_1>(input, 0)[k / 32];
    return AddScaled(Codes::DotUnsigned(Codes::Halves(w.nibbles), Codes::Load(x.codes)),
                     FromHalf<Isa>(w.scale) * FromHalf<Isa>(x.scale),
                     AddToOneLane(FromHalf<Isa>(w.minimum) * FromHalf<Isa>(x.sum), sum));
  }

  static Reals AddQ4K(const void* weights, const void* input, size_t k, size_t /*n*/, Reals sum) {
    const BlockQ4K& w = At<BlockQ4K>(weights, 0)[k / 256];
    const auto& x = At<drivers::BlockQ8K>(input, 0)[k / 256];
    const PartMultipliers m = MultipliersOf(w);
    auto products = Ints::Splat(0);
    int32_t offsets = 0;
#pragma nounroll
    for (size_t part = 0; part < 8; ++part) {
      const auto bytes = Codes::Load(w.nibbles + part / 2 * 32);
      const auto dot = Codes::DotUnsigned(part % 2 == 0 ? Codes::Low(bytes) : Codes::High(bytes),
                                          Codes::Load(x.codes + 32 * part));
      products = Ints::Add(products, Codes::Times(dot, m.of_scale[part]));
      offsets += m.of_minimum[part] * (x.sums[2 * part] + x.sums[2 * part + 1]);
    }
    const float minimum = FromHalf<Isa>(w.minimum) * x.scale;
    return AddScaled(products, FromHalf<Isa>(w.scale) * x.scale,
                     AddToOneLane(-minimum * static_cast<float>(offsets), sum));
  }

  template <typename Lane, typename Vector>
  LF_INLINE static Lane SumOfLanes(Vector v) {
    Lane total = 0;
    for (size_t at = 0; at < sizeof v; at += sizeof total) total += Read<Lane>(At(&v, at));
    return total;
  }

  // kRows rows of weights by as many of inputs, which share their loads.
  template <auto kAdd, size_t kStep, int kRows>
  static void Tile(int depth, float* sum, size_t sum_stride, const void* weights,
                   size_t weight_stride, const void* input, size_t input_stride, int rows) {
    if constexpr (kRows > 1) {
      if (rows == 1) return Tile<kAdd, kStep, 1>(depth, sum, 0, weights, 0, input, 0, 1);
    }
    Reals sums[kRows * kRows] = {};
#pragma nounroll
    for (size_t k = 0, end = depth; k < end; k += kStep) {
#pragma unroll
      for (size_t i = 0; i < kRows * kRows; ++i) {
        sums[i] = kAdd(At(weights, i % kRows * weight_stride), At(input, i / kRows * input_stride),
                       k, Min(kStep, end - k), sums[i]);
      }
    }
    for (size_t i = 0; i < kRows * kRows; ++i)
      sum[i / kRows * sum_stride + i % kRows] = SumOfLanes<float>(sums[i]);
  }

  template <auto kAdd, size_t kStep, int kRows = 1>
  static constexpr lf_block_dot DotOf(drivers::Quantizer* quantize = nullptr) {
    return {sizeof(lf_block_dot), Tile<kAdd, kStep, kRows>, quantize, kRows};
  }

  static void UnpackNibbles(size_t count, const void* nibbles, int8_t* codes) {
    static_assert(drivers::IntegerDot::kPiece % 32 == 0, "whole blocks are stored");
    ForEachVector<32>(count, [=](size_t i, size_t n) LF_LAMBDA {
      Codes::Store(codes + i, Codes::Subtract(Codes::Pairs(At(nibbles, i / 2), n / 2), 8));
    });
  }

  // Spare lanes of the weights are 0, so it does not matter what those of an input become.
  static void MultiplyBytes(size_t count, const int8_t* const* inputs, const int32_t* zero_points,
                            const int8_t* weights, int32_t* totals) {
    constexpr size_t kRows = drivers::IntegerDot::kRows;
    typename Ints::Vector sums[kRows] = {};
    ForEachVector<kByteStep>(count, [&](size_t i, size_t n) LF_LAMBDA {
      const auto w = Ints::LoadGroups(weights + i, n);
#pragma unroll
      for (size_t r = 0; r < kRows; ++r) {
        const auto x = Ints::SubtractFromGroups(Ints::LoadGroups(inputs[r] + i, n), zero_points[r]);
        sums[r] = Ints::MulAdd(x, w, sums[r]);
      }
    });
    for (size_t r = 0; r < kRows; ++r) totals[r] = SumOfLanes<int32_t>(sums[r]);
  }

  static constexpr size_t kLanes = Floats::kLanes, kByteStep = Ints::kLanes * Ints::kGroup;
  static constexpr auto kQuantize = RowFormats<Isa>::QuantizeQ8_0;

  // clang-format off
  static constexpr BlockDot kBlockDots[] = {
      {"f16", LF_INPUT_EXACT, 1, DotOf<AddFloats<Half, float>, kLanes, 2>(), kLanes},
      {"bf16", LF_INPUT_BF16, 1, DotOf<AddFloats<Bfloat, Bfloat>, kLanes>(), kLanes},
      {"q8_0", LF_INPUT_Q8_0, 32, DotOf<AddQ8_0, 32>(kQuantize)},
      {"q4_0", LF_INPUT_Q8_0, 32, DotOf<AddQ4_0, 32, 2>(kQuantize)},
      {"q4_1", LF_INPUT_Q8_1, 16, DotOf<AddQ4_1, 32>()},
      {"q4_k", LF_INPUT_Q8_K, 128, DotOf<AddQ4K, 256>()},
  };
  // clang-format on

 public:
  static constexpr LowBitKernels kAll = {
      kBlockDots, {kByteStep, UnpackNibbles, MultiplyBytes}, RowFormats<Isa>::kPairs, kLanes};
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_DOT_H_
