#include "testers/check/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/vectorized.h"
#include "testers/case/layout.h"
#include "testers/check/poison.h"
#include "testers/tensor/element.h"
#include "testers/text/value.h"

namespace lanefuzz {
namespace {

using reference::Allowed;

constexpr size_t kElementsShown = 3;

std::string Coordinates(const Shape& shape, int64_t index, bool is_image) {
  std::vector<std::string> parts(shape.rank);
  for (int axis = shape.rank - 1; axis >= 0; index /= shape[axis--]) {
    parts[axis] = is_image ? fmt::format("{}={}", "nyxc"[axis], index % shape[axis])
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
bool IsSlight(float value, const Allowed& a, lf_type type) {
  const float size = std::max(std::abs(a.low), std::abs(a.high));
  const float step = type == LF_TYPE_F32   ? size * 0x1p-23F
                     : type == LF_TYPE_F16 ? std::max(size * 0x1p-10F, 0x1p-24F)
                                           : 1;
  const float room = type <= LF_TYPE_F16 ? std::max(step, 2 * (a.high - a.low)) : step;
  return std::isfinite(room) && value >= a.low - room && value <= a.high + room;
}

WrongValue Classify(float value, const Allowed& a, lf_type type) {
  const lf_element element = ElementOf(static_cast<Type>(type), kOutput);
  const Pattern pattern = OutputPattern(element, Arena::Get().placement());
  float unwritten = 0;
  Unpack(element, reinterpret_cast<const std::byte*>(&pattern.word), {&unwritten, 1});
  return ClassOfWrongValue(value, a.low, a.high, value == unwritten, IsSlight(value, a, type));
}

}  // namespace

bool IsAllowed(float value, const Allowed& a, const lf_params& params) {
  if (std::isnan(value)) return (a.flags & Allowed::kNan) != 0;
  if (value >= a.low && value <= a.high) {
    return value != 0 || (a.flags & Allowed::kSignedZero) == 0 ||
           std::signbit(value) == std::signbit(a.low);
  }
  if (value == 0 && (a.flags & Allowed::kFlushedBound) != 0) return true;
  return (a.flags & Allowed::kClampBound) != 0 &&
         (value == params.output_min || value == params.output_max);
}

size_t Compare(std::span<const float> actual, size_t first, const Problem::Stage& stage,
               Verdict& verdict) {
  const Allowed* allowed = stage.expectation.allowed.data() + first;
  // Without branches, for the usual output: every element plainly inside its interval.
  const auto [any_doubtful, any_near_bound] = reference::Vectorized([=] {
    int doubtful = 0, near_bound = 0;
    for (size_t i = 0; i < actual.size(); ++i) {
      const Allowed& a = allowed[i];
      doubtful |= static_cast<int>(!(actual[i] >= a.low)) |
                  static_cast<int>(!(actual[i] <= a.high)) |
                  static_cast<int>(a.flags & Allowed::kSignedZero);
      near_bound |= static_cast<int>(a.high > a.low) & static_cast<int>(a.flags == 0) &
                    static_cast<int>(8 * std::abs(actual[i] - a.exact) > a.high - a.low);
    }
    return std::pair(doubtful != 0, near_bound != 0);
  });
  if (any_near_bound) verdict.observations |= kErrorNearBound;
  if (!any_doubtful) return 0;

  const Shape& shape = stage.geometry.shapes[kOutput];
  const lf_params& params = stage.operands.params;
  size_t count = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    if (IsAllowed(actual[i], allowed[i], params)) continue;
    ++count;
    const auto index = static_cast<int64_t>(first + i);
    verdict.slight =
        (verdict.wrong.empty() || verdict.slight) && IsSlight(actual[i], allowed[i], params.type);
    if (verdict.wrong.empty()) verdict.symptom.got = FormatNumber(actual[i]);
    verdict.symptom.AddWrongValue(Classify(actual[i], allowed[i], params.type));
    if (verdict.wrong.size() < kElementsShown) {
      const bool is_image = stage.geometry.shapes[kInput2].rank == 0;
      verdict.detail += fmt::format(
          "{}output[{}] = {}, allowed {}", verdict.wrong.empty() ? "" : "\n",
          Coordinates(shape, index, is_image), FormatNumber(actual[i]), Describe(allowed[i]));
    }
    if (verdict.wrong.size() < Verdict::kMostListed) verdict.wrong.push_back(index);
  }
  if (count > 0) verdict.shape.assign(shape.extents.begin(), shape.extents.begin() + shape.rank);
  return count;
}

std::optional<WrongValue> Hint(std::span<const float> actual, const Problem::Stage& stage,
                               const Verdict& verdict) {
  const lf_params& params = stage.operands.params;
  if (!IsQuantized(static_cast<Type>(params.type))) return std::nullopt;
  const auto is_huge = [&](int64_t i) {
    return std::abs(stage.expectation.allowed[i].exact) >= 0x1p29F;
  };
  if (std::all_of(verdict.wrong.begin(), verdict.wrong.end(), is_huge))
    return WrongValue::kOverflow;
  const float zero = std::clamp(static_cast<float>(stage.operands.output.zero_point),
                                params.output_min, params.output_max);
  const auto is_zero = [&](float value) { return value == zero; };
  if (std::all_of(actual.begin(), actual.end(), is_zero)) return WrongValue::kZero;
  return std::nullopt;
}

}  // namespace lanefuzz
