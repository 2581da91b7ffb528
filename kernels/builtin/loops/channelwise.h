// The NHWC loop of the operators that reduce a window within each channel.
//
// A window is taken kPass taps at a time, so that the input is read as a bounded number of streams.
// Between passes the partial results wait in the accumulators. A Reduction gives
//   Element, Lanes, kPacking
//   Reduction(weights, taps, numerics)
//   Start(tile, v), Step(partial, input, tile, v, tap), Finish(partial, tile, v)
// for vector v of a tile of channels.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_CHANNELWISE_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_CHANNELWISE_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

template <typename Reduction, size_t kVectors, size_t kPass>
class Channelwise {
  using Element = typename Reduction::Element;
  using Lanes = typename Reduction::Lanes;
  using Vector = typename Lanes::Vector;

  static constexpr size_t kLanes = Lanes::kLanes;
  static constexpr size_t kTile = kVectors * kLanes;
  static constexpr size_t kUnrolledTaps = 9;
  static_assert(kPass >= kUnrolledTaps);

  struct Pass {
    size_t first_tap, taps;
    bool last;
    Element* output;
    void* accumulators;
  };

  static void Run(size_t pixels, size_t channels, size_t taps, const lf_indirection* input,
                  const void* weights, void* output, size_t output_stride, void* accumulators,
                  const lf_numerics* numerics) {
    const Reduction reduction(weights, taps, *numerics);
    const lf_indirection windows = *input;
    if (taps == kUnrolledTaps) {  // 3x3: one pass, unrolled, with its pointers in registers
      for (size_t x = 0; x < pixels; ++x) {
        RunPass<kUnrolledTaps>(reduction, windows, x, channels,
                               {0, kUnrolledTaps, true, At<Element>(output, x * output_stride)});
      }
      return;
    }
    for (size_t x = 0; x < pixels; ++x) {
      for (size_t tap = 0; tap < taps; tap += kPass) {
        RunPass<1>(reduction, windows, x, channels,
                   {tap, Min(kPass, taps - tap), taps - tap <= kPass,
                    At<Element>(output, x * output_stride), accumulators});
      }
    }
  }

  template <size_t kUnroll>
  LF_INLINE static void RunPass(const Reduction& reduction, const lf_indirection& windows, size_t x,
                                size_t channels, Pass pass) {
    const auto look_up = [=](size_t t) LF_LAMBDA {
      return At<Element>(lf_tap(&windows, x, pass.first_tap + t), 0);
    };
    const size_t tiles = channels / kTile;
    if (tiles != 0) {
      const Element* inputs[kPass];
#pragma unroll kUnroll
      for (size_t t = 0; t < pass.taps; ++t) inputs[t] = look_up(t);
      for (size_t tile = 0; tile < tiles; ++tile) {
        Reduce<kVectors, kUnroll>(
            reduction, pass, [&](size_t t) LF_LAMBDA { return inputs[t]; }, tile, 0, kLanes);
      }
    }
    // The remainder goes a vector at a time, the last of them partial. It is worth unrolling where
    // one vector is the whole tile, and so may be much of the work.
#pragma nounroll
    for (size_t v = 0, c = tiles * kTile; c < channels; ++v, c += kLanes) {
      Reduce<1, kVectors == 1 ? kUnroll : 1>(reduction, pass, look_up, tiles, v,
                                             Min(kLanes, channels - c));
    }
  }

  // One pass over kCount vectors of `n` channels each, from vector `first` of a tile.
  template <size_t kCount, size_t kUnroll, typename Input>
  LF_INLINE static void Reduce(const Reduction& reduction, Pass pass, Input input, size_t tile,
                               size_t first, size_t n) {
    const size_t channel = tile * kTile + first * kLanes;
    const auto accumulator = [=](size_t v) LF_LAMBDA {
      return At(pass.accumulators, (tile * kVectors + first + v) * sizeof(Vector));
    };
    Vector partial[kCount];
#pragma unroll
    for (size_t v = 0; v < kCount; ++v) {
      partial[v] =
          pass.first_tap == 0 ? reduction.Start(tile, first + v) : Read<Vector>(accumulator(v));
    }
#pragma unroll kUnroll
    for (size_t t = 0; t < pass.taps; ++t) {
      const Element* elements = input(t) + channel;
#pragma unroll
      for (size_t v = 0; v < kCount; ++v) {
        partial[v] = reduction.Step(partial[v], Lanes::Load(elements + v * kLanes, n), tile,
                                    first + v, pass.first_tap + t);
      }
    }
#pragma unroll
    for (size_t v = 0; v < kCount; ++v) {
      if (pass.last) {
        Lanes::Store(pass.output + channel + v * kLanes,
                     reduction.Finish(partial[v], tile, first + v), n);
      } else {
        Write(accumulator(v), partial[v]);
      }
    }
  }

 public:
  static constexpr lf_depthwise kMicrokernel = {.channel_tile = kTile,
                                                .packing = Reduction::kPacking,
                                                .run = Run,
                                                .pass_taps = kPass,
                                                .accumulator_bytes = sizeof(typename Lanes::Lane)};
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_CHANNELWISE_H_
