// fully_connected and depthwise_conv, in f32 and qs8, and the dot product of Q4_0 with Q8_0.
#ifndef LANEFUZZ_KERNELS_BUILTIN_SCALABLE_PRODUCTS_H_
#define LANEFUZZ_KERNELS_BUILTIN_SCALABLE_PRODUCTS_H_

#include <fp16.h>

#include "kernels/builtin/loops/blocks.h"
#include "kernels/builtin/scalable/packing.h"
#include "kernels/builtin/scalable/vectors.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa, typename Element>
class Products {
  using Tile = VectorTile<Isa::Lanes, Element>;
  using Lane = typename Tile::Lane;
  using Floats = typename Isa::Floats;
  using Sums = std::conditional_t<std::is_same_v<Lane, float>, Floats, typename Isa::Ints>;
  using Vector = typename Sums::Vector;

  static constexpr size_t kRows = 4;

  static void Finish(void* to, Vector sums, size_t n, const lf_numerics& q) {
    if constexpr (std::is_same_v<Lane, float>) {
      Sums::Store(At<float>(to, 0), Floats::Clamp(sums, q.output_min, q.output_max), n);
    } else {
      const auto zero = static_cast<float>(q.output_zero_point);
      const auto steps =
          Sums::Scale(sums, Floats::Splat(q.input_scale * q.weight_scale / q.output_scale));
      const Vector rounded =
          Sums::Round(Floats::Clamp(steps, q.output_min - zero, q.output_max - zero));
      Sums::Store(At<Element>(to, 0), Sums::Add(rounded, Sums::Splat(q.output_zero_point)), n);
    }
  }

  // A tile with fewer rows repeats its last one, and does not store the repeats.
  static void Gemm(size_t rows, size_t columns, size_t depth, const void* input,
                   size_t input_stride, const void* packed, void* output, size_t output_stride,
                   const lf_numerics* numerics) {
    const size_t lanes = Isa::Lanes();
    const auto* weights = At<Element>(packed, lanes * sizeof(Lane));
    Vector first = Sums::Load(At<Lane>(packed, 0), lanes), second = first, third = first,
           fourth = first;
    const auto for_each_row = [&](const auto& visit) LF_LAMBDA {
      visit(0, first), visit(1, second), visit(2, third), visit(3, fourth);
    };
    for (size_t k = 0; k < depth; ++k) {
      const Vector column = Sums::Load(weights + k * lanes, lanes);
      for_each_row([&](size_t r, Vector& sums) LF_LAMBDA {
        const Element x = At<Element>(input, Min(r, rows - 1) * input_stride)[k];
        sums = Sums::MulAdd(Sums::Splat(x), column, sums);
      });
    }
    for_each_row([&](size_t r, Vector& sums) LF_LAMBDA {
      if (r < rows) Finish(At(output, r * output_stride), sums, columns, *numerics);
    });
  }

  static void Depthwise(size_t pixels, size_t channels, size_t taps, const lf_indirection* input,
                        const void* packed, void* output, size_t output_stride,
                        void* /*accumulators*/, const lf_numerics* numerics) {
    const size_t lanes = Isa::Lanes();
    for (size_t x = 0; x < pixels; ++x) {
      Isa::ForEach(channels, [&](size_t c, size_t n) LF_LAMBDA {
        const void* tile = At(packed, c / lanes * Tile::Bytes(taps, 1));
        const auto* weights = At<Element>(tile, lanes * sizeof(Lane));
        Vector sums = Sums::Load(At<Lane>(tile, 0), n);
        for (size_t tap = 0; tap < taps; ++tap) {
          sums = Sums::MulAdd(Sums::Load(At<Element>(lf_tap(input, x, tap), 0) + c, n),
                              Sums::Load(weights + tap * lanes, n), sums);
        }
        Finish(At<Element>(output, x * output_stride) + c, sums, n, *numerics);
      });
    }
  }

 public:
  static constexpr lf_gemm kGemm = {.row_tile = kRows, .packing = Tile::kPacking, .run = Gemm};
  static constexpr lf_depthwise kDepthwise = {.packing = Tile::kPacking, .run = Depthwise};
};

// A byte holds codes i and i + 16 of its block, each stored plus 8.
template <typename Isa>
void DotQ4_0(int depth, float* sum, size_t /*sum_stride*/, const void* weights,
             size_t /*weight_stride*/, const void* input, size_t /*input_stride*/, int /*rows*/) {
  using Ints = typename Isa::Ints;
  *sum = 0;
  for (int b = 0; b < depth / 32; ++b) {
    const BlockQ4_0& w = At<BlockQ4_0>(weights, 0)[b];
    const BlockQ8_0& x = At<BlockQ8_0>(input, 0)[b];
    auto products = Ints::Splat(0);
    Isa::ForEach(sizeof w.nibbles, [&](size_t i, size_t n) LF_LAMBDA {
      const auto pairs = Ints::Load(At<int8_t>(w.nibbles, i), n);
      for (int half = 0; half < 2; ++half) {
        const auto codes = Ints::Add(Ints::Nibble(pairs, half), Ints::Splat(-8));
        const auto inputs = Ints::Load(x.codes + sizeof w.nibbles * half + i, n);
        products = Ints::Merge(Ints::MulAdd(codes, inputs, products), n, products);
      }
    });
    *sum += fp16_ieee_to_fp32_value(w.scale) * fp16_ieee_to_fp32_value(x.scale) *
            static_cast<float>(Ints::Sum(products));
  }
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_SCALABLE_PRODUCTS_H_
