// y = (x - mean) / sqrt(variance + epsilon) * gamma + beta over each slice, and its variants.
// docs/transformers.md derives the bound.

#include <algorithm>
#include <cmath>
#include <span>

#include "reference/arithmetic.h"
#include "reference/output.h"
#include "reference/transformer.h"

namespace lanefuzz::reference {
namespace {

// The elements that are normalized together. In row-major order they are always neighbours.
struct Slice {
  size_t first;
  std::span<const double> x;
  double mean = 0;  // 0 unless the function subtracts it
  double mean_magnitude = 0, mean_square = 0, variance = 0;
};

class Normalizer {
 public:
  explicit Normalizer(const Operands& o)
      : input_(o[0]),
        gamma_(o[1]),
        beta_(o[2]),
        function_(static_cast<NormFunction>(FieldValue(o, "function"))),
        epsilon_(FieldValue(o, "epsilon")) {
    const Shape& shape = input_.shape;
    const bool by_group = function_ == NormFunction::group;
    channels_ = shape[by_group ? 1 : shape.rank - 1];
    for (int axis = 2; by_group && axis < shape.rank; ++axis) plane_ *= shape[axis];
    length_ = channels_ / (by_group ? o.params.groups : 1) * plane_;
  }

  void ForEachSlice(auto visit) const {
    for (size_t first = 0; first < input_.values.size(); first += length_) {
      Slice slice{first, input_.values.subspan(first, length_)};
      if (centers()) {
        slice.mean = Mean(slice, [](double x) { return x; });
        slice.mean_magnitude = Mean(slice, [](double x) { return std::abs(x); });
      }
      slice.mean_square = Mean(slice, [](double x) { return x * x; });
      slice.variance = Mean(slice, [&](double x) { return (x - slice.mean) * (x - slice.mean); });
      visit(slice);
    }
  }

  // What the deviations of a slice are multiplied by.
  double Factor(double variance) const {
    if (function_ == NormFunction::l2) return 1 / std::max(std::sqrt(variance * length_), epsilon_);
    return 1 / std::sqrt(variance + epsilon_);
  }

  double Gamma(size_t i) const { return gamma_.values.empty() ? 1 : gamma_.values[Channel(i)]; }
  double Beta(size_t i) const { return beta_.values.empty() ? 0 : beta_.values[Channel(i)]; }
  bool centers() const {
    return function_ == NormFunction::layer || function_ == NormFunction::group;
  }

 private:
  static double Mean(const Slice& slice, auto term) {
    double sum = 0;
    for (const double x : slice.x) sum += term(x);
    return sum / slice.x.size();
  }
  size_t Channel(size_t i) const { return i / plane_ % channels_; }

  const Operand &input_, &gamma_, &beta_;
  NormFunction function_;
  double epsilon_;
  size_t channels_, plane_ = 1, length_;
};

void EvaluateNorm(const Operands& o, Exact& exact) {
  exact.Reset(o[0].values.size());
  const Normalizer norm(o);
  norm.ForEachSlice([&](const Slice& slice) {
    const double factor = norm.Factor(slice.variance);
    for (size_t i = slice.first; i < slice.first + slice.x.size(); ++i)
      exact.value[i] = (o[0].values[i] - slice.mean) * factor * norm.Gamma(i) + norm.Beta(i);
  });
}

// How far a kernel's statistics of a slice may be off.
struct SliceError {
  double deviation;  // of any x - mean, apart from its own rounding
  double factor;     // relative
};

SliceError ErrorOfSlice(const Normalizer& norm, const Slice& slice, const lf_contract& contract,
                        double flushed) {
  const Arithmetic arithmetic(contract);
  const auto n = static_cast<double>(slice.x.size());
  const double mean = norm.centers() ? arithmetic.Relative(n + 3) * slice.mean_magnitude +
                                           2 * arithmetic.Underflow()
                                     : 0;
  // Squares are taken around a wrong mean, or in one pass around 0.
  const bool one_pass = norm.centers() && contract.one_pass_variance;
  const double squares = one_pass ? slice.mean_square : slice.variance + mean * mean;
  const double variance = arithmetic.Relative(n + 5) * squares +
                          mean * (mean + (one_pass ? 2 * std::abs(slice.mean) : 0)) +
                          flushed * (2 * std::sqrt(squares) + flushed) + 3 * arithmetic.Underflow();
  const double factor = norm.Factor(slice.variance);
  const double least = slice.variance - variance;
  const double most = norm.Factor(one_pass ? least : std::max(least, 0.0));
  const double largest_sum = std::max(n * (squares + variance), n * slice.mean_magnitude + mean);
  if (!(std::max(largest_sum, most) < arithmetic.max())) return {HUGE_VAL, HUGE_VAL};
  return {mean + 2 * flushed,
          std::max(most / factor - 1, 1 - norm.Factor(slice.variance + variance) / factor)};
}

void AllowNorm(const Operands& o, const Exact& exact, const lf_contract& contract,
               std::span<Allowed> allowed) {
  const Output output(o, contract);
  const Arithmetic arithmetic(contract);
  const Normalizer norm(o);
  const double flushed = arithmetic.Flushed(o[0]), underflow = arithmetic.Underflow();
  // The subtraction, epsilon, the root, its reciprocal, two products and beta.
  const double rounding = arithmetic.Relative(7) + contract.extra_error;
  norm.ForEachSlice([&](const Slice& slice) {
    const SliceError error = ErrorOfSlice(norm, slice, contract, flushed);
    const double factor = norm.Factor(slice.variance);
    const double shift = error.deviation * factor * (1 + error.factor);
    const auto size = [&](size_t j) { return std::abs(slice.x[j] - slice.mean) * factor; };
    const auto gamma = [&](size_t j) { return std::abs(norm.Gamma(slice.first + j)); };
    const auto magnitude = [&](size_t j) {
      return (size(j) * (1 + error.factor) + shift) * gamma(j) +
             std::abs(norm.Beta(slice.first + j));
    };
    const std::span part = allowed.subspan(slice.first, slice.x.size());
    output.Fill(part, [&](size_t j) {
      // Gamma may be folded into the factor, so that either product can underflow.
      const double lost = (underflow + flushed) * (2 + gamma(j) + size(j)) +
                          underflow * (std::abs(slice.x[j]) + std::abs(slice.mean));
      return Estimate{exact.value[slice.first + j],
                      (size(j) * error.factor + shift) * gamma(j) + rounding * magnitude(j) + lost};
    });
    const bool is_useful = error.factor < kUselessError && shift < kUselessError;
    const bool must_be_nan = contract.nan == LF_NAN_PROPAGATE && std::isnan(slice.mean_square);
    for (size_t j = 0; j < part.size(); ++j) {
      const double largest =
          std::max(magnitude(j), gamma(j) * factor * std::max(1.0, std::abs(slice.mean)));
      if (is_useful && 2 * largest < arithmetic.max()) continue;
      part[j] = must_be_nan ? output.Nan() : output.Anything(exact.value[slice.first + j]);
    }
  });
}

}  // namespace

Reference Norm() { return {EvaluateNorm, AllowNorm}; }

}  // namespace lanefuzz::reference
