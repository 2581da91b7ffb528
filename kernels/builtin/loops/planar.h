// depthwise_conv in NCHW: a tile of kRows output rows by one vector of columns.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_PLANAR_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_PLANAR_H_

#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/packing.h"
#include "kernels/drivers/planar.h"

namespace lanefuzz::builtin {
namespace {

template <typename Format, size_t kRows>
class PlanarLoops {
  using Element = typename Format::Element;
  using Lanes = typename Format::Lanes;
  using Lane = typename Lanes::Lane;
  using Vector = typename Lanes::Vector;
  using Layout = Packed<Format, 1, Weights::kFactors>;
  using Rows = drivers::Rows;

  static constexpr size_t kLanes = Lanes::kLanes;
  static constexpr size_t kUnrolledTaps = 9;

  // Every `step`th element, of the `left` that remain in a row, until the vector is full.
  LF_INLINE static Vector LoadEvery(size_t step, const Element* elements, size_t left) {
    if constexpr (kLanes == 1) {
      return Lanes::Load(elements, 1);
    } else if (step == 1) {
      return Lanes::Load(elements, Min(kLanes, left));
    } else if (step == 2) {
      const Vector low = Lanes::Load(elements, Min(kLanes, left));
      return Lanes::Even(
          low, left > kLanes ? Lanes::Load(elements + kLanes, Min(kLanes, left - kLanes)) : low);
    } else {
      Element gathered[kLanes] = {};
#pragma nounroll
      for (size_t i = 0; i < kLanes && i * step < left; ++i) gathered[i] = elements[i * step];
      return Lanes::Load(gathered, kLanes);
    }
  }

  static void Stage(size_t height, size_t width, size_t step, Rows input, Rows staged,
                    const lf_numerics* numerics) {
    const Vector padding = Lanes::Splat(static_cast<Lane>(numerics->input_zero_point));
    if (step == 1) return StageRows(height, width, 1, input, staged, padding);
    if (step == 2) return StageRows(height, width, 2, input, staged, padding);
    StageRows(height, width, step, input, staged, padding);
  }

  LF_INLINE static void StageRows(size_t height, size_t width, size_t step, Rows input, Rows staged,
                                  Vector padding) {
    const size_t count = DivideUp(width, step);
    const size_t whole = width / (step * kLanes) * kLanes;  // lanes whose loads are not partial
    for (size_t y = 0; y < height; ++y) {
      const Element* from = At<Element>(input.data, y * input.stride);
      std::byte* to = staged.data + y * staged.stride;
#pragma nounroll
      for (size_t i = 0; i < whole; i += kLanes) {
        Write(to + i * sizeof(Lane), LoadEvery(step, from + i * step, step * kLanes));
      }
      if (whole < count) {
        Write(to + whole * sizeof(Lane),
              LoadEvery(step, from + whole * step, width - whole * step));
      }
      Write(to + count * sizeof(Lane), padding);  // over the last vector's spare lanes
    }
  }

  static void Convolve(size_t height, size_t width, size_t taps, const size_t* offsets, Rows staged,
                       const void* weights, Rows output, const lf_numerics* numerics) {
    const Format format(*numerics);
    for (size_t y = 0; y < height; y += kRows) {
      const size_t rows = Min(kRows, height - y);
      for (size_t x = 0; x < width; x += kLanes) {
        const Rows input = {staged.data + y * staged.stride + x * sizeof(Lane), staged.stride};
        Vector sums[kRows];
        if (taps == kUnrolledTaps) {
          Sum<kUnrolledTaps>(rows, kUnrolledTaps, offsets, input, weights, sums);
        } else {
          Sum<1>(rows, taps, offsets, input, weights, sums);
        }
#pragma unroll
        for (size_t r = 0; r < kRows; ++r) {
          if (r >= rows) continue;
          Lanes::Store(At<Element>(output.data, (y + r) * output.stride) + x,
                       format.Finish(sums[r], At(weights, Layout::kMultipliers)),
                       Min(kLanes, width - x));
        }
      }
    }
  }

  // A tile with fewer than kRows rows repeats its last one.
  template <size_t kUnroll>
  LF_INLINE static void Sum(size_t rows, size_t taps, const size_t* offsets, Rows input,
                            const void* weights, Vector (&sums)[kRows]) {
    const std::byte* inputs[kRows];
#pragma unroll
    for (size_t r = 0; r < kRows; ++r) {
      inputs[r] = input.data + Min(r, rows - 1) * input.stride;
      sums[r] = Read<Vector>(weights);
    }
#pragma unroll kUnroll
    for (size_t tap = 0; tap < taps; ++tap) {
      const Vector weight = Lanes::Splat(At<Lane>(weights, Layout::kFirstWeight)[tap]);
      const size_t offset = offsets[tap];
#pragma unroll
      for (size_t r = 0; r < kRows; ++r) {
        sums[r] = Lanes::MulAdd(Read<Vector>(inputs[r] + offset), weight, sums[r]);
      }
    }
  }

 public:
  static constexpr drivers::PlanarMicrokernel kMicrokernel = {
      kRows, kLanes, sizeof(Lane), Layout::kPacking, Stage, Convolve};
};

template <typename Format, size_t kRows>
constexpr drivers::PlanarMicrokernel kPlanar = PlanarLoops<Format, kRows>::kMicrokernel;

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_PLANAR_H_
