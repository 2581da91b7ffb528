#include "testers/case/edit.h"

#include <optional>

#include "testers/case/bytes.h"
#include "testers/case/layout.h"
#include "testers/case/validity.h"

namespace lanefuzz {
namespace {

// Axes are matched from the innermost, as when they broadcast.
std::optional<int64_t> Reindex(int64_t index, const Shape& from, const Shape& to) {
  if (from.Elements() == 0) return std::nullopt;
  int64_t result = 0;
  int64_t step = 1;
  for (int back = 1; back <= from.rank; ++back) {
    const int64_t coordinate = index % from[from.rank - back];
    const int64_t extent = back <= to.rank ? to[to.rank - back] : 1;
    if (coordinate >= extent || to.rank == 0) return std::nullopt;
    index /= from[from.rank - back];
    result += coordinate * step;
    step *= extent;
  }
  return result;
}

}  // namespace

Case Edited(const Case& c, const std::function<void(Case&)>& change) {
  Case edited = c;
  change(edited);
  std::vector<std::array<Elements, kMaxOperands>> spelled(c.setups.size());
  const auto for_each_tensor = [&](auto visit) {
    for (size_t i = 0; i < c.setups.size(); ++i) {
      for (const Field& field : c.op->fields) {
        if (field.syntax == Field::kElements) visit(i, field, field.ElementsOf(edited.setups[i]));
      }
    }
  };
  for_each_tensor([&](size_t i, const Field& field, Elements& elements) {
    spelled[i][field.operand].swap(elements);
  });
  Repair(edited);
  for_each_tensor([&](size_t i, const Field& field, Elements& elements) {
    if (spelled[i][field.operand].empty()) return;
    const Shape from = SpelledShape(c, i, field);
    const Shape to = SpelledShape(edited, i, field);
    for (const Element& e : spelled[i][field.operand]) {
      if (const auto index = Reindex(e.index, from, to)) elements.push_back({*index, e.value});
    }
  });
  Repair(edited);
  return edited;
}

void SetSlot(Case& c, size_t setup, const Field& field, int slot, double value) {
  for (Settings& s :
       field.Has(Field::kPerSetup) ? std::span(c.setups).subspan(setup, 1) : std::span(c.setups)) {
    if (field.syntax == Field::kSides && slot != kAutomaticSlot) field.Set(s, kAutomaticSlot, 0);
    field.Set(s, slot, value);
  }
}

Case RandomCase(const Operator& op, Random& random) {
  std::string bytes(random.Below(kMaxInputBytes), '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.Next());
  // Uniform tags are mostly spare, which would leave most fields at their default.
  for (size_t at = 0; at < bytes.size(); at += 2 * kRecordBytes) {
    const Field& field = random.Among(op.fields);
    bytes[at] = static_cast<char>(field.tag + random.Below(std::max(field.Slots(), 1)));
  }
  // With a lone channel or tap, much of an output is padding or all equal, so sizes are seldom left
  // out.
  constexpr int32_t kLeastUsualSize = 7;
  std::string sizes;
  for (const Field& field : op.fields) {
    if (!field.Has(Field::kWork) || field.min < 1 || field.usual < kLeastUsualSize) continue;
    for (int slot = 0; slot < field.Slots(); ++slot) {
      if (random.OneIn(8)) continue;
      sizes += static_cast<char>(field.tag + slot);
      for (size_t i = 1; i < kRecordBytes; ++i) sizes += static_cast<char>(random.Next());
    }
  }
  return Decode(op, Marked(sizes + bytes));
}

}  // namespace lanefuzz
