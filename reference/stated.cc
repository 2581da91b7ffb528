#include "reference/stated.h"

#include <cmath>

#include "reference/output.h"

namespace lanefuzz::reference {

void AllowStated(const Operands& o, const Exact& exact, const lf_contract& contract,
                 std::span<Allowed> allowed) {
  const Precision& accumulator = PrecisionOf(contract.accumulator);
  const double underflow =
      contract.flushes_denormals ? 2 * accumulator.min_normal : accumulator.min_denormal / 2;
  size_t first = 0;
  for (const Operand& operand : o.outputs()) {
    const Format& format = *operand.format;
    const Output output(operand, format.Nearest(-kInfinity), format.Nearest(kInfinity), contract);
    const std::span part = allowed.subspan(first, operand.shape.Elements());
    const auto relative = [&](size_t i) {
      return exact.roundings[i] * (accumulator.roundoff + kOwnRoundoff);
    };
    const auto around = [&](double value, size_t i) {
      const double error =
          exact.roundings[i] * underflow + exact.magnitude[i] * relative(i) / (1 - relative(i));
      if (std::isinf(value)) return Estimate{value, 0};
      return format.is_float() ? Estimate{value, error + contract.extra_error * exact.magnitude[i]}
                               : output.Within(value, error);
    };
    output.Fill(part, [&](size_t j) { return around(exact.value[first + j], first + j); });
    for (size_t i = first; i < first + part.size(); ++i) {
      // A partial result may have overflowed, or the error is as large as the value.
      const bool unbounded = (exact.roundings[i] > 0 && !(exact.magnitude[i] <= accumulator.max)) ||
                             relative(i) >= 0.5;
      if (unbounded || (std::isnan(exact.value[i]) && !format.is_float())) {
        allowed[i] = output.Anything(exact.value[i]);
      } else if (std::isnan(exact.value[i])) {
        allowed[i] = output.Nan();
        allowed[i].flags = Allowed::kNan;  // there is no clamp to give a bound instead
      } else if (exact.upper[i] > exact.value[i]) {
        const Estimate upper = around(exact.upper[i], i);
        allowed[i].high = output.Near(upper.exact, upper.error).high;
        allowed[i].exact = static_cast<float>(exact.value[i] / 2 + exact.upper[i] / 2);
        allowed[i].flags = 0;
      }
    }
    first += part.size();
  }
}

void AllowSameBits(const Operands&, const Exact& exact, const lf_contract&,
                   std::span<Allowed> allowed) {
  for (size_t i = 0; i < allowed.size(); ++i) {
    const double value = exact.value[i];
    const auto shown = static_cast<float>(value);
    allowed[i] = std::isnan(value) ? Allowed{kInfinity, -kInfinity, shown, Allowed::kNan}
                                   : Allowed{value, value, shown, Allowed::kSignedZero};
  }
}

}  // namespace lanefuzz::reference
