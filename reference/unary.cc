// output = f(x) * gate. No derivation gives the error of a polynomial, so the contract states it.
// docs/functions.md lists what it may state.

#include <algorithm>
#include <cmath>
#include <vector>

#include "reference/elementary.h"
#include "reference/functions.h"
#include "reference/operators.h"
#include "reference/output.h"
#include "reference/survey.h"

namespace lanefuzz::reference {
namespace {

// What a case applies, and to which elements.
class Application {
 public:
  explicit Application(const Operands& o)
      : function(Functions()[static_cast<size_t>(Number(o, "function"))]),
        o_(o),
        gate_(static_cast<Gate>(Number(o, "gate"))),
        width_(o.output().shape[o.output().shape.rank - 1]),
        parameters_{Number(o, "alpha"), Number(o, "beta"), Number(o, "gamma"), Number(o, "epsilon"),
                    Number(o, "limit")} {}

  bool is_gated() const { return gate_ != Gate::none; }
  double Argument(size_t i) const {
    return gate_ <= Gate::input2 ? o_[0].values[i] : Half(i, gate_ == Gate::first_half);
  }
  double GateInput(size_t i) const {
    if (!is_gated()) return 1;
    return gate_ == Gate::input2 ? o_[1].values[i] : Half(i, gate_ == Gate::second_half);
  }
  Function::Result At(double x) const {
    return std::isnan(x) ? Function::Result{x} : function.at(x, parameters_);
  }
  // The x that the formula works on.
  double Cut(double x) const {
    return function.Has(Function::kCutAtLimit) ? std::min(x, parameters_.limit) : x;
  }
  double Factor(double g) const { return is_gated() ? function.gate(g, parameters_) : 1; }

  const Function& function;

 private:
  static double Number(const Operands& o, const char* field) {
    return lf_find_field(&o.params, field)->value[0];
  }
  double Half(size_t i, bool second) const {
    return o_[0].values[i + (i / width_ + (second ? 1 : 0)) * width_];
  }

  const Operands& o_;
  Gate gate_;
  size_t width_;
  Function::Parameters parameters_;
};

void EvaluateUnary(const Operands& o, Exact& exact) {
  const Application f(o);
  exact.Reset(o.output().shape.Elements());
  for (size_t i = 0; i < exact.value.size(); ++i) {
    const Function::Result y = f.At(f.Argument(i));
    exact.value[i] = y.value * f.Factor(f.GateInput(i));
    exact.magnitude[i] = y.magnitude;
  }
}

// The least interval that holds some values, and whether NaN is among them.
struct Hull {
  double low = HUGE_VAL, high = -HUGE_VAL;
  bool nan = false, unchecked = false;

  void Add(double value) {
    nan |= std::isnan(value);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  bool empty() const { return low > high; }
};

constexpr Hull kAnyValue = {-HUGE_VAL, HUGE_VAL, true, true};

class StatedBound {
 public:
  StatedBound(const Operands& o, const lf_contract& contract)
      : f_(o),
        contract_(contract),
        stored_(*o.output().format->precision),
        accumulator_(contract.accumulator == LF_ACCUMULATE_F16 ? kF16 : kF32),
        relative_(contract.relative_error + contract.extra_error +
                  f_.function.roundings * accumulator_.precision->roundoff) {}

  Hull Of(size_t i, const Exact& exact) const {
    const double x = f_.Argument(i), g = f_.GateInput(i);
    if (std::isnan(x) || std::isnan(g))
      return contract_.nan == LF_NAN_PROPAGATE ? Hull{.nan = true} : kAnyValue;
    if ((std::isinf(x) || std::isinf(g)) && !contract_.takes_infinities) return kAnyValue;
    const Function::Result y =
        f_.is_gated() ? f_.At(x) : Function::Result{exact.value[i], exact.magnitude[i]};
    if (std::isfinite(x) && contract_.argument_min != contract_.argument_max &&
        (x < contract_.argument_min || x > contract_.argument_max)) {
      // A denormal may count as 0, where the result is no ordinary one.
      return Flushed(x, stored_) != x ? kAnyValue : OutsideRange(x, y.value, f_.Factor(g));
    }
    // The terms of a sum may overflow apart.
    if (f_.function.roundings > 0 && !(y.magnitude <= accumulator_.highest)) return kAnyValue;
    Hull result;
    AddAround(x, y, result);
    for (const double seen : {Flushed(x, stored_), Narrowed(x, contract_.argument_rounding)}) {
      if (seen != x) AddAround(seen, f_.At(seen), result);
    }
    // A denormal that counts as 0 is not negative, so it may pass as a positive number does.
    if (Flushed(x, stored_) != x && f_.At(std::abs(x)).value == std::abs(x)) result.Add(x);
    if (result.empty()) return result;
    result.Add(Narrowed(result.low, contract_.result_rounding));
    result.Add(Narrowed(result.high, contract_.result_rounding));
    return f_.is_gated() ? Gated(result, g) : result;
  }

  // With the contract's ties.
  double ExactValue(size_t i, const Exact& exact) const {
    if (!f_.function.Has(Function::kHasTies) || contract_.ties != LF_TIES_EVEN)
      return exact.value[i];
    return std::nearbyint(f_.Argument(i)) * f_.Factor(f_.GateInput(i));
  }

 private:
  // A narrower type excuses a coarser value, but not an overflow.
  static double Narrowed(double value, lf_narrowing narrowing) {
    if (narrowing == LF_NARROW_NONE) return value;
    const double narrowed = (narrowing == LF_NARROW_F16 ? kF16 : kBf16).Nearest(value);
    return std::isinf(narrowed) ? value : narrowed;
  }

  double Flushed(double value, const Precision& precision) const {
    return contract_.flushes_denormals && IsDenormal(value, precision) ? 0 * value : value;
  }

  double AbsoluteError(double x) const {
    const double size = std::abs(f_.Cut(x));
    return contract_.absolute_error + (std::isinf(size) ? 0 : contract_.argument_error * size);
  }

  void AddAround(double x, Function::Result y, Hull& hull) const {
    if (!std::isfinite(y.value)) return hull.Add(y.value);
    // Below the least normal number, a last place no longer shrinks with the value.
    const double error = relative_ * std::max(y.magnitude, accumulator_.precision->min_normal) +
                         AbsoluteError(x) +
                         (f_.function.Has(Function::kExact) ? 0 : kElementaryError * y.magnitude);
    const bool is_tie = f_.function.Has(Function::kHasTies) && std::abs(y.value - x) == 0.5;
    for (const lf_ties rule : {LF_TIES_AWAY, LF_TIES_EVEN}) {
      if (contract_.ties != rule && contract_.ties != LF_TIES_EITHER) continue;
      const double value = is_tie && rule == LF_TIES_EVEN ? RoundToInteger(x) : y.value;
      hull.Add(value - error);
      hull.Add(value + error);
    }
  }

  // Each factor may be rounded to the accumulator first, where it may overflow or be flushed.
  Hull Gated(Hull result, double g) const {
    Hull factor, product{.nan = result.nan};
    factor.Add(f_.Factor(g));
    factor.Add(f_.Factor(Flushed(g, stored_)));
    for (Hull* hull : {&result, &factor}) {
      for (const double end : {hull->low, hull->high})
        hull->Add(Flushed(accumulator_.Nearest(end), *accumulator_.precision));
    }
    for (const double a : {result.low, std::clamp(0.0, result.low, result.high), result.high}) {
      for (const double b : {factor.low, factor.high}) product.Add(a * b);
    }
    return product;
  }

  // An ordinary result stays finite, and keeps its sign unless that turns with each period.
  Hull OutsideRange(double x, double y, double factor) const {
    for (const double size : {std::abs(y), std::abs(y * factor)}) {
      if (!(size >= stored_.min_normal && size <= stored_.max / 2)) return kAnyValue;
    }
    Hull hull{-stored_.max, stored_.max, false, true};
    if (f_.function.Has(Function::kPeriodic)) return hull;
    const double slack = std::min(AbsoluteError(x) * std::abs(factor), stored_.max);
    if (y * factor > 0) hull.low = -slack;
    if (y * factor < 0) hull.high = slack;
    return hull;
  }

  const Application f_;
  const lf_contract& contract_;
  const Precision& stored_;
  const Format& accumulator_;
  const double relative_;
};

void AllowUnary(const Operands& o, const Exact& exact, const lf_contract& contract,
                std::span<Allowed> allowed) {
  const StatedBound bound(o, contract);
  thread_local std::vector<Hull> hull_storage;
  thread_local std::vector<Allowed> high_storage;
  hull_storage.resize(allowed.size());
  high_storage.resize(allowed.size());
  const std::span hulls(hull_storage);
  const std::span highs(high_storage);
  for (size_t i = 0; i < hulls.size(); ++i) hulls[i] = bound.Of(i, exact);

  const Output output(o, contract);
  const double* value = exact.value.data();
  output.Fill(allowed,
              [&](size_t i) { return Estimate{bound.ExactValue(i, exact), 0, hulls[i].low}; });
  output.Fill(highs, [=](size_t i) { return Estimate{value[i], 0, hulls[i].high}; });
  const bool clamps = o.params.output_min > -kInfinity || o.params.output_max < kInfinity;
  for (size_t i = 0; i < allowed.size(); ++i) {
    Allowed& a = allowed[i];
    a.high = highs[i].high;
    if (hulls[i].low != hulls[i].high) a.flags = hulls[i].unchecked ? Allowed::kUnchecked : 0;
    if (hulls[i].empty()) a = {kInfinity, -kInfinity, a.exact, 0};
    if (hulls[i].nan) a.flags |= Allowed::kNan;
    if (clamps && std::isnan(value[i])) a = output.Nan();
    // A denormal that counts as 0 is not beyond a bound of 0.
    if (clamps && contract.flushes_denormals && IsDenormal(value[i], *o[0].format->precision) &&
        a.low <= 0 && a.high >= 0)
      a.low = std::min(a.low, value[i]), a.high = std::max(a.high, value[i]);
  }
}

}  // namespace

Reference Unary() { return {EvaluateUnary, AllowUnary}; }

}  // namespace lanefuzz::reference
