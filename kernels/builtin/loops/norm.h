// Layer, RMS, group and L2 norm, in f32 whatever the type.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_NORM_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_NORM_H_

#include "kernels/builtin/loops/row.h"
#include "kernels/builtin/routine.h"

namespace lanefuzz::builtin {
namespace {

enum class Variance { kTwoPasses, kOnePass };

template <typename Isa, typename Element, Variance kVariance>
class NormLoop {
  using Floats = typename Isa::Floats;
  using Reals = typename Floats::Vector;
  enum Function { kLayer, kRms, kGroup, kL2 };

  static constexpr size_t kLanes = Floats::kLanes;

  // The elements that are normalized together: the same columns of some neighbouring rows.
  struct Slice {
    size_t row, rows, column, columns;
  };

 public:
  static void Run(const lf_call& call) {
    const NormLoop loop(call);
    const lf_tensor& input = *call.input;
    const size_t rows = CountRows(input), columns = input.shape[input.rank - 1];
    const auto groups = static_cast<size_t>(call.params->groups);
    if (rows == 0 || columns == 0) return;
    const size_t slice_rows = loop.rows_are_channels_ ? rows / input.shape[0] / groups : 1;
    const size_t slice_columns = loop.rows_are_channels_ ? columns : columns / groups;
    for (size_t row = 0; row < rows; row += slice_rows) {
      for (size_t column = 0; column < columns; column += slice_columns) {
        loop.Normalize({row, slice_rows, column, slice_columns});
      }
    }
  }

 private:
  explicit NormLoop(const lf_call& call)
      : input_(*call.input),
        output_(*call.output),
        gamma_(lf_operand(&call, "gamma")),
        beta_(lf_operand(&call, "beta")),
        function_(static_cast<Function>(lf_value(&call, "function"))),
        epsilon_(static_cast<float>(lf_value(&call, "epsilon"))),
        rows_are_channels_(function_ == kGroup && input_.rank > 2) {}

  template <typename Term>
  LF_INLINE float Sum(const Slice& slice, Term term) const {
    float sum = 0;
    for (size_t row = slice.row; row < slice.row + slice.rows; ++row) {
      const Element* x = RowOf<Element>(input_, row) + slice.column;
      sum += Reduce<Isa, Floats::Add>(slice.columns, 0, [&](size_t i, size_t n) LF_LAMBDA {
        return term(Floats::Load(x + i, n));
      });
    }
    return sum;
  }

  void Normalize(const Slice& slice) const {
    const auto count = static_cast<float>(slice.rows * slice.columns);
    const bool centers = function_ == kLayer || function_ == kGroup;
    const float mean = centers ? Sum(slice, [](Reals x) LF_LAMBDA { return x; }) / count : 0;
    const float center = kVariance == Variance::kOnePass ? 0 : mean;
    const float squares = Sum(slice, [&](Reals x) LF_LAMBDA {
      const Reals deviation = Floats::Add(x, Floats::Splat(-center));
      return Floats::Scale(deviation, deviation);
    });
    float divisor = 0;
    if (function_ == kL2) {
      divisor = __builtin_sqrtf(squares);
      if (divisor < epsilon_) divisor = epsilon_;
    } else {
      float variance = squares / count;
      if (kVariance == Variance::kOnePass) variance -= mean * mean;
      divisor = __builtin_sqrtf((variance < 0 ? 0 : variance) + epsilon_);
    }
    for (size_t row = slice.row; row < slice.row + slice.rows; ++row) {
      WriteRow(row, slice, mean, 1 / divisor);
    }
  }

  void WriteRow(size_t row, const Slice& slice, float mean, float factor) const {
    const Element* x = RowOf<Element>(input_, row) + slice.column;
    Element* y = RowOf<Element>(output_, row) + slice.column;
    const size_t channel = rows_are_channels_ ? ChannelOf(row) : slice.column;
    const auto load = [&](const lf_tensor& affine, size_t i, size_t n) LF_LAMBDA {
      const Element* first = At<Element>(affine.data, 0) + channel;
      if (!rows_are_channels_) return Floats::Load(first + i, n);
      const Reals one = Floats::Load(first, 1);
      return Floats::Splat(Read<float>(&one));
    };
    ForEachVector<kLanes>(slice.columns, [&](size_t i, size_t n) LF_LAMBDA {
      Reals v = Floats::Add(Floats::Load(x + i, n), Floats::Splat(-mean));
      v = Floats::Scale(v, Floats::Splat(factor));
      if (gamma_ != nullptr) v = Floats::Scale(v, load(*gamma_, i, n));
      if (beta_ != nullptr) v = Floats::Add(v, load(*beta_, i, n));
      Floats::Store(y + i, v, n);
    });
  }

  size_t ChannelOf(size_t row) const {
    const size_t channels = input_.shape[1];
    return row / (CountRows(input_) / input_.shape[0] / channels) % channels;
  }

  const lf_tensor &input_, &output_;
  const lf_tensor *gamma_, *beta_;
  Function function_;
  float epsilon_;
  bool rows_are_channels_;  // each row lies within one channel
};

template <typename Isa, typename Element, Variance kVariance = Variance::kTwoPasses>
consteval Routine Norm(const char* name, lf_type type, const char* tiles) {
  return {name,
          "norm",
          type,
          {.domain = "affine <= gamma_beta and empty <= 1",
           .tiles = tiles,
           .nan = LF_NAN_PROPAGATE,
           .one_pass_variance = kVariance == Variance::kOnePass},
          nullptr,
          NormLoop<Isa, Element, kVariance>::Run};
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_NORM_H_
