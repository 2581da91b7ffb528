#include "testers/declared/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lanefuzz {
namespace {

// Far past what a case may hold, and far from overflow.
constexpr double kLargestExtent = 0x1p40;

std::string WithValues(const Expression& expression, const Settings& s) {
  std::vector<std::string> values;
  for (const Field& field : expression.fields())
    values.push_back(fmt::format("{}={}", field.name, field.Get(s)));
  return fmt::format("{}{}{}", Quoted(expression.text()), values.empty() ? "" : " with ",
                     fmt::join(values, " "));
}

// Takes the first value on the way to its default at which `holds`, or else the default.
void Retreat(const Field& field, Settings& s, auto holds) {
  constexpr int kMostSteps = 256;
  for (int step = 0; step < kMostSteps && !field.IsDefault(s); ++step) {
    const double excess = field.Get(s) - field.Default();
    const double move = step < kMostSteps / 2 ? 1 : std::ceil(std::abs(excess) / 8);
    field.Set(s, 0, field.Get(s) - std::copysign(move, excess));
    if (holds()) return;
  }
  field.Reset(s);
}

}  // namespace

Geometry DeclaredShapes::GeometryOf(const Settings& s) const {
  const auto bounded = [&](const Expression& e) {
    return static_cast<int64_t>(std::fmin(std::fmax(e(s), 1), kLargestExtent));
  };
  Geometry geometry{.work_per_output = bounded(work)};
  for (size_t i = 0; i < tensors.size(); ++i) {
    Shape& shape = geometry.shapes[i];
    for (const Expression& extent : tensors[i].extents)
      shape.extents[shape.rank++] = bounded(extent);
  }
  return geometry;
}

std::optional<DeclaredShapes::Breach> DeclaredShapes::UnmetCondition(const Settings& s) const {
  for (const Expression& condition : conditions) {
    if (condition(s) != 1) return Breach{&condition, WithValues(condition, s) + " does not hold"};
  }
  return std::nullopt;
}

std::optional<DeclaredShapes::Breach> DeclaredShapes::WrongExtent(const Settings& s) const {
  for (const auto& [name, extents, block] : tensors) {
    for (const Expression& extent : extents) {
      const int64_t unit = &extent == &extents.back() ? block : 1;
      if (extent(s) >= 1 && std::fmod(extent(s), unit) == 0) continue;
      return Breach{&extent, fmt::format("the extent {} of {} is {}, and must be {}",
                                         WithValues(extent, s), name, extent(s),
                                         unit > 1 ? fmt::format("a positive multiple of {}", unit)
                                                  : "at least 1")};
    }
  }
  return std::nullopt;
}

void DeclaredShapes::Constrain(Settings& s, const Rules& rules) const {
  const auto find_breach = [&] {
    const std::optional<Breach> unmet = UnmetCondition(s);
    return unmet ? unmet : WrongExtent(s);
  };
  // Each round moves a field nearer to its default, so they end.
  while (const std::optional<Breach> breach = find_breach()) {
    const auto is_mended = [&] {
      const std::optional<Breach> now = find_breach();
      return !now || now->expression != breach->expression;
    };
    const auto mend = [&] {
      // Of `a <= b`, only one side can help, and the other is better left as it is.
      const std::vector<Field>& fields = breach->expression->fields();
      const Settings before = s;
      for (const Field& field : fields) {
        Retreat(field, s = before, is_mended);
        if (is_mended()) return;
      }
      for (const Field& field : fields) field.Reset(s);
    };
    rules.Require(false, mend, "{}", breach->message);
  }
}

void DeclaredShapes::RequireSound() const {
  constexpr int kSamples = 512;
  if (const auto breach = UnmetCondition({}))
    throw BadInput("a field's default is its least size, and {}", breach->message);
  std::vector<Field> fields;
  for (const Tensor& tensor : tensors) {
    for (const Expression& extent : tensor.extents)
      fields.insert(fields.end(), extent.fields().begin(), extent.fields().end());
  }
  Random random(1);
  Settings s;
  for (int sample = 0; sample < kSamples; ++sample) {
    if (const auto breach = UnmetCondition(s) ? std::nullopt : WrongExtent(s))
      throw BadInput("{}; narrow a range, or add to `conditions`", breach->message);
    for (const Field& field : fields) field.Set(s, 0, random.OneIn(2) ? field.min : field.limit);
  }
}

}  // namespace lanefuzz
