#include "testers/check/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/lanes.h"
#include "reference/vectorized.h"
#include "testers/case/layout.h"
#include "testers/check/poison.h"
#include "testers/text/value.h"

namespace lanefuzz {
namespace {

using reference::Allowed;

constexpr size_t kElementsShown = 3;

std::string Coordinates(const Shape& shape, int64_t index, std::string_view axes) {
  std::vector<std::string> parts(shape.rank);
  for (int axis = shape.rank - 1; axis >= 0; index /= shape[axis--]) {
    parts[axis] = !axes.empty() ? fmt::format("{}={}", axes[axis], index % shape[axis])
                                : fmt::format("{}", index % shape[axis]);
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string Describe(const Allowed& a) {
  std::vector<std::string> options;
  if (a.low == a.high) options.push_back(FormatNumber(a.low));
  if (a.low < a.high)
    options.push_back(fmt::format("{} to {}", FormatNumber(a.low), FormatNumber(a.high)));
  if ((a.flags & Allowed::kNan) != 0) options.emplace_back("nan");
  if ((a.flags & Allowed::kClampBound) != 0) options.emplace_back("a bound of the clamp");
  std::string text = fmt::format("{}", fmt::join(options, " or "));
  if (a.exact != a.low && !std::isnan(a.exact))
    text += fmt::format(" (exact {})", FormatNumber(a.exact));
  return text;
}

// Within one more step, or a few more widths of the interval.
bool IsSlight(double value, const Allowed& a, const Format& format) {
  double room = 1;
  if (const reference::Precision* p = format.precision) {
    const double size = std::max(std::abs(a.low), std::abs(a.high));
    room = std::max({2 * size / p->exact_integers, p->min_denormal, 2 * (a.high - a.low)});
  }
  return std::isfinite(room) && value >= a.low - room && value <= a.high + room;
}

// Without branches, for the usual output: every element plainly inside its interval.
bool IsPlainlyRight(std::span<const double> actual, const Allowed* allowed, Verdict& verdict) {
  const auto [any_doubtful, any_near_bound] = reference::Vectorized([=]<size_t kLanes>() {
    using Lanes = reference::AllowedLanes<kLanes>;
    typename Lanes::Masks doubtful = 0, near_bound = 0;
    Lanes::ForEach({allowed, actual.size()}, [&](size_t i,
                                                 const Lanes& a) __attribute__((always_inline)) {
      typename Lanes::Doubles value = 0;
      if (i + kLanes <= actual.size()) {
        std::memcpy(&value, &actual[i], sizeof value);
      } else {
        for (size_t lane = 0; i + lane < actual.size(); ++lane) value[lane] = actual[i + lane];
      }
      const auto error =
          __builtin_elementwise_abs(value - __builtin_convertvector(a.exact, decltype(value)));
      doubtful |= ~((value >= a.low) & (value <= a.high)) | (a.flags & int{Allowed::kSignedZero});
      near_bound |= (a.high > a.low) & (a.flags == 0) & (8 * error > a.high - a.low);
    });
    return std::pair(__builtin_reduce_or(doubtful) != 0, __builtin_reduce_or(near_bound) != 0);
  });
  if (any_near_bound) verdict.observations |= kErrorNearBound;
  return !any_doubtful;
}

void NoteWrong(double value, size_t index, const ExpectedOutput& e, Verdict& verdict) {
  const Allowed& a = e.allowed[index];
  const Format& format = e.operand.format->stored();
  const bool is_first = verdict.wrong.empty(), slight = IsSlight(value, a, format);
  verdict.slight = (is_first || verdict.slight) && slight;
  if (is_first) verdict.symptom.got = FormatNumber(value);
  verdict.symptom.AddWrongValue(
      ClassOfWrongValue(value, a.low, a.high, value == Unwritten(format), slight));
  if (verdict.wrong.size() < kElementsShown) {
    verdict.detail +=
        fmt::format("{}{}[{}] = {}, allowed {}", is_first ? "" : "\n", e.declared.name,
                    Coordinates(e.shape, index, e.declared.axes), FormatNumber(value), Describe(a));
  }
  if (verdict.wrong.size() < Verdict::kMostListed) verdict.wrong.push_back(index);
}

// The class of a mismatch, if it has the marks of a fault in requantizing. Whether a sum meets such
// a fault depends on the data, so no condition on a case's fields can tell.
void NoteRequantization(std::span<const double> actual, const ExpectedOutput& e, Verdict& verdict) {
  if (!e.operand.format->is_quantized()) return;
  const double zero =
      std::clamp<double>(e.operand.zero_point, e.params.output_min, e.params.output_max);
  if (std::ranges::all_of(verdict.wrong,
                          [&](int64_t i) { return std::abs(e.allowed[i].exact) >= 0x1p29F; })) {
    verdict.symptom.value = WrongValue::kOverflow;
  } else if (std::ranges::all_of(actual, [&](double value) { return value == zero; })) {
    verdict.symptom.value = WrongValue::kZero;
  }
}

}  // namespace

double Unwritten(const Format& format) {
  const Pattern pattern = OutputPattern(format, Arena::Get().placement());
  double value = 0;
  format.unpack(reinterpret_cast<const std::byte*>(&pattern.word), {&value, 1});
  return value;
}

bool IsAllowed(double value, const Allowed& a, const lf_params& params) {
  if (std::isnan(value)) return (a.flags & Allowed::kNan) != 0;
  if (value >= a.low && value <= a.high) {
    return value != 0 || (a.flags & Allowed::kSignedZero) == 0 ||
           std::signbit(value) == std::signbit(a.low);
  }
  if (value == 0 && (a.flags & Allowed::kFlushedBound) != 0) return true;
  return (a.flags & Allowed::kClampBound) != 0 &&
         (value == params.output_min || value == params.output_max);
}

ExpectedOutput::ExpectedOutput(const Operator& op, const Problem::Stage& stage,
                               std::span<const Allowed> of_all_outputs, size_t index)
    : declared(op.operands[index]), operand(stage.operands[index]), params(stage.operands.params) {
  for (size_t i = op.first_output; i <= index; ++i) {
    of_all_outputs = of_all_outputs.subspan(allowed.size());
    shape = StoredShape(stage.operands[i].shape, *stage.operands[i].format);
    allowed = of_all_outputs.first(shape.Elements());
  }
  length = period = allowed.size();
  if (index != op.first_output || stage.geometry.written.range == Range{}) return;
  written = stage.geometry.written;
  for (int axis = 0; axis < written.axis; ++axis) period /= shape[axis];
  offset = period / shape[written.axis] * written.range.begin;
  length = period / shape[written.axis] * (written.range.end - written.range.begin);
}

void Compare(std::span<const double> actual, const ExpectedOutput& e, Verdict& verdict) {
  int64_t count = 0;
  for (size_t first = 0; first < actual.size(); first += e.length) {
    const size_t start = e.IndexOf(first);
    if (IsPlainlyRight(actual.subspan(first, e.length), &e.allowed[start], verdict)) continue;
    for (size_t i = 0; i < e.length; ++i) {
      if (IsAllowed(actual[first + i], e.allowed[start + i], e.params)) continue;
      ++count;
      NoteWrong(actual[first + i], start + i, e, verdict);
    }
  }
  if (count == 0) return;
  verdict.shape.assign(e.shape.extents.begin(), e.shape.extents.begin() + e.shape.rank);
  NoteRequantization(actual, e, verdict);
  verdict.Fail(Kind::kMismatch, {count, std::ssize(actual)});
}

}  // namespace lanefuzz
