// softmax with a scale, a mask and sinks. A row's scores are kept in the scratch, in f32.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_MASKED_SOFTMAX_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_MASKED_SOFTMAX_H_

#include "kernels/builtin/loops/scores.h"
#include "kernels/builtin/routine.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa, typename Element>
void RunMaskedSoftmax(const lf_call& call) {
  using Floats = typename Isa::Floats;
  const size_t heads = call.input->shape[1], queries = call.input->shape[2];
  const size_t channels = call.input->shape[3];
  const Biases<Isa> biases(call, heads);
  const auto scale = Floats::Splat(static_cast<float>(lf_value(&call, "scale")));
  auto* scores = static_cast<float*>(call.scratch);
  for (size_t row = 0; row < CountRows(*call.input); ++row) {
    const size_t head = row / queries % heads;
    const Element* x = RowOf<Element>(*call.input, row);
    const auto slope = Floats::Splat(biases.Slope(head));
    biases.Load(row / queries / heads, head, row % queries, 0, channels, scores);
    ForEachVector<Floats::kLanes>(channels, [&](size_t i, size_t n) LF_LAMBDA {
      const auto scaled = Floats::Scale(Floats::Load(x + i, n), scale);
      Floats::Store(scores + i, Floats::MulAdd(Floats::Load(scores + i, n), slope, scaled), n);
    });
    float sink = biases.Sink(head);
    const float base = BaseOf(Highest<Isa>(scores, channels, sink));
    const float total =
        Exponentiate<Isa>(scores, channels, base) + Exponentiate<Isa>(&sink, 1, base);
    StoreShares<Isa>(scores, channels, total, RowOf<Element>(*call.output, row));
  }
}

template <typename Isa, typename Element>
consteval Routine MaskedSoftmax(const char* name, lf_type type, const char* tiles) {
  return {name,
          "softmax",
          type,
          {.domain = "scale >= 0 and mask <= arbitrary and mask_type <= f16 and max_bias >= 0 and "
                     "sinks <= true and in_place <= input and output_min == none and "
                     "output_max == none",
           .tiles = tiles,
           .nan = LF_NAN_PROPAGATE,
           .masked_row = LF_MASKED_ROW_ZERO},
          [](const lf_call& call) { return call.input->shape[3] * sizeof(float); },
          RunMaskedSoftmax<Isa, Element>};
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_MASKED_SOFTMAX_H_
