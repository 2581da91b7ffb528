// What attention and masked softmax share: reading a row of any format as f32, and the mask.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_SCORES_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_SCORES_H_

#include "kernels/builtin/loops/row.h"

namespace lanefuzz::builtin {
namespace {

using Widen = void (*)(const void* from, size_t count, float* to);

template <typename Isa, typename Element>
void WidenFloats(const void* from, size_t count, float* to) {
  using Floats = typename Isa::Floats;
  ForEachVector<Floats::kLanes>(count, [&](size_t i, size_t n) LF_LAMBDA {
    Floats::Store(to + i, Floats::Load(At<Element>(from, 0) + i, n), n);
  });
}

// Q8_0 and Q4_0: an f16 scale, and 32 codes of this many bits.
template <typename Isa, size_t kBits>
void WidenBlocks(const void* from, size_t count, float* to) {
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  constexpr size_t kBlock = 32, kBytes = sizeof(Half) + kBlock * kBits / 8;
  for (size_t block = 0; block < count / kBlock; ++block, to += kBlock) {
    const auto scale = Floats::Load(At<Half>(from, block * kBytes), 1);
    const int8_t* codes = At<int8_t>(from, block * kBytes + sizeof(Half));
    int8_t nibbles[kBlock];
    for (size_t i = 0; kBits == 4 && i < kBlock / 2; ++i) {
      nibbles[i] = static_cast<int8_t>((codes[i] & 15) - 8);
      nibbles[i + kBlock / 2] = static_cast<int8_t>((codes[i] >> 4 & 15) - 8);
    }
    ForEachVector<Floats::kLanes>(kBlock, [&](size_t i, size_t n) LF_LAMBDA {
      const auto steps = Ints::Load((kBits == 4 ? nibbles : codes) + i, n);
      Floats::Store(to + i, Ints::Scale(steps, Floats::Splat(Read<float>(&scale))), n);
    });
  }
}

template <typename Isa>
Widen WidenerOf(const lf_tensor& tensor) {
  if (tensor.element == LF_F32) return WidenFloats<Isa, float>;
  if (tensor.element == LF_F16) return WidenFloats<Isa, Half>;
  if (tensor.element == LF_BF16) return WidenFloats<Isa, Bfloat>;
  return std::strcmp(tensor.format, "q8_0") == 0 ? WidenBlocks<Isa, 8> : WidenBlocks<Isa, 4>;
}

// A case's mask and sinks, either of which it may lack.
template <typename Isa>
class Biases {
 public:
  Biases(const lf_call& call, size_t heads)
      : mask_(lf_operand(&call, "mask")),
        sinks_(lf_operand(&call, "sinks")),
        max_bias_(static_cast<float>(lf_value(&call, "max_bias"))),
        series_(size_t{1} << (63 - __builtin_clzll(heads))) {}

  // The mask of `count` keys from `first` on, before the slope.
  void Load(size_t batch, size_t head, size_t query, size_t first, size_t count, float* to) const {
    if (mask_ == nullptr) {
      std::memset(to, 0, count * sizeof(float));
      return;
    }
    const size_t* shape = mask_->shape;
    const size_t row = (batch % shape[0] * shape[1] + head % shape[1]) * shape[2] + query;
    WidenerOf<Isa> (*mask_)(RowOf<std::byte>(*mask_, row) + first * mask_->stride[3], count, to);
  }

  float Slope(size_t head) const {
    const size_t halves = head < series_ ? 2 * (head + 1) : 2 * (head - series_) + 1;
    return __builtin_exp2f(-max_bias_ / static_cast<float>(2 * series_) *
                           static_cast<float>(halves));
  }

  float Sink(size_t head) const {
    return sinks_ != nullptr ? At<float>(sinks_->data, 0)[head] : -kInfinity;
  }

 private:
  const lf_tensor *mask_, *sinks_;
  float max_bias_;
  size_t series_;  // the heads, rounded down to a power of two
};

// Replaces each score by exp(score - base), and returns their sum.
template <typename Isa>
float Exponentiate(float* scores, size_t count, float base) {
  using Floats = typename Isa::Floats;
  return Reduce<Isa, Floats::Add>(count, 0, [&](size_t i, size_t n) LF_LAMBDA {
    const auto weights = Exp<Isa>(Floats::Add(Floats::Load(scores + i, n), Floats::Splat(-base)));
    Floats::Store(scores + i, weights, n);
    return weights;
  });
}

// The highest of some scores and one more.
template <typename Isa>
float Highest(const float* scores, size_t count, float other) {
  using Floats = typename Isa::Floats;
  return Reduce<Isa, Floats::Max>(
      count, other, [&](size_t i, size_t n) LF_LAMBDA { return Floats::Load(scores + i, n); });
}

// What scores are measured from. While all are masked it is 0, since -inf - -inf is NaN.
inline float BaseOf(float highest) { return highest == -kInfinity ? 0 : highest; }

// Stores weighted sums over the sum of their weights, or zeros if there were no weights.
template <typename Isa, typename Element>
void StoreShares(const float* sums, size_t count, float total, Element* to) {
  using Floats = typename Isa::Floats;
  const auto reciprocal = Floats::Splat(total == 0 ? 0 : 1 / total);
  ForEachVector<Floats::kLanes>(count, [&](size_t i, size_t n) LF_LAMBDA {
    Floats::Store(to + i, Floats::Scale(Floats::Load(sums + i, n), reciprocal), n);
  });
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_SCORES_H_
