// rope. A token's cosines and sines are tabulated once, and serve all its heads. Each element has
// its own entry, with the sine's sign in it, so that y = x * cosine + partner * sine.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_ROPE_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_ROPE_H_

#include "kernels/builtin/loops/row.h"
#include "kernels/builtin/routine.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa, typename Element>
class RopeLoop {
  using Floats = typename Isa::Floats;
  using Reals = typename Floats::Vector;

  static constexpr size_t kLanes = Floats::kLanes;

 public:
  static size_t ScratchBytes(const lf_call& call) { return 2 * RotaryDim(call) * sizeof(float); }

  static void Run(const lf_call& call) {
    const RopeLoop loop(call);
    const size_t* shape = call.input->shape;
    const auto* positions = static_cast<const int32_t*>(lf_data(&call, "positions"));
    for (size_t token = 0; token < shape[1]; ++token) {
      loop.Tabulate(positions[token]);
      for (size_t batch = 0; batch < shape[0]; ++batch) {
        for (size_t head = 0; head < shape[2]; ++head) {
          const size_t row = (batch * shape[1] + token) * shape[2] + head;
          loop.TurnHead(RowOf<Element>(*call.input, row), RowOf<Element>(*call.output, row));
        }
      }
    }
  }

 private:
  static size_t RotaryDim(const lf_call& call) {
    const auto rotary_dim = static_cast<size_t>(lf_value(&call, "rotary_dim"));
    return rotary_dim != 0 ? rotary_dim : call.input->shape[3];
  }

  explicit RopeLoop(const lf_call& call)
      : factors_(lf_operand(&call, "factors")),
        head_size_(call.input->shape[3]),
        offset_(static_cast<size_t>(lf_value(&call, "rotary_offset"))),
        pairs_(RotaryDim(call) / 2),
        adjacent_(lf_value(&call, "pairing") == 0),
        ratio_(__builtin_powf(static_cast<float>(lf_value(&call, "base")), -1.0F / pairs_)),
        scale_(static_cast<float>(lf_value(&call, "frequency_scale"))),
        gain_(static_cast<float>(lf_value(&call, "gain"))),
        cosines_(static_cast<float*>(call.scratch)),
        sines_(cosines_ + 2 * pairs_) {}

  void Tabulate(int32_t position) const {
    float theta = static_cast<float>(position) * scale_;
    for (size_t i = 0; i < pairs_; ++i, theta *= ratio_) {
      const float angle = factors_ != nullptr ? theta / At<float>(factors_->data, 0)[i] : theta;
      const size_t first = adjacent_ ? 2 * i : i, second = first + (adjacent_ ? 1 : pairs_);
      cosines_[first] = cosines_[second] = gain_ * __builtin_cosf(angle);
      sines_[second] = gain_ * __builtin_sinf(angle);
      sines_[first] = -sines_[second];
    }
  }

  LF_INLINE Reals Turn(Reals x, Reals partner, size_t i, size_t n) const {
    return Floats::MulAdd(partner, Floats::Load(sines_ + i, n),
                          Floats::Scale(x, Floats::Load(cosines_ + i, n)));
  }

  // Both are read before either is written, since the output may be the input.
  LF_INLINE void TurnBoth(const Element* x, Element* y, size_t i, size_t j, size_t n) const {
    const Reals first = Floats::Load(x + i, n), second = Floats::Load(x + j, n);
    Floats::Store(y + i, Turn(first, second, i, n), n);
    Floats::Store(y + j, Turn(second, first, j, n), n);
  }

  void TurnHead(const Element* x, Element* y) const {
    const size_t end = offset_ + 2 * pairs_;
    if (x != y) {
      std::memcpy(y, x, offset_ * sizeof(Element));
      std::memcpy(y + end, x + end, (head_size_ - end) * sizeof(Element));
    }
    x += offset_;
    y += offset_;
    if (!adjacent_) {
      ForEachVector<kLanes>(
          pairs_, [&](size_t i, size_t n) LF_LAMBDA { TurnBoth(x, y, i, i + pairs_, n); });
    } else if constexpr (kLanes == 1) {
      for (size_t i = 0; i < pairs_; ++i) TurnBoth(x, y, 2 * i, 2 * i + 1, 1);
    } else {
      ForEachVector<kLanes>(2 * pairs_, [&](size_t i, size_t n) LF_LAMBDA {
        const Reals v = Floats::Load(x + i, n);
        Floats::Store(y + i, Turn(v, Floats::SwapNeighbours(v), i, n), n);
      });
    }
  }

  const lf_tensor* factors_;
  size_t head_size_, offset_, pairs_;
  bool adjacent_;
  float ratio_, scale_, gain_;
  float *cosines_, *sines_;
};

template <typename Isa, typename Element>
consteval Routine Rope(const char* name, lf_type type, const char* tiles) {
  return {name,
          "rope",
          type,
          {.domain = "rotary_offset >= 0 and frequency_factors <= true and frequency_scale >= 0 "
                     "and gain >= 0 and empty <= 1",
           .tiles = tiles,
           .nan = LF_NAN_PROPAGATE},
          RopeLoop<Isa, Element>::ScratchBytes,
          RopeLoop<Isa, Element>::Run};
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_ROPE_H_
