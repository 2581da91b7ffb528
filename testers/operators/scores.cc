#include "testers/operators/scores.h"

#include <algorithm>

namespace lanefuzz::operators {
namespace {

using namespace fields;

// The last query sees every key, and each one before it sees one fewer.
void PaintCausalMask(int64_t queries, int64_t keys, std::span<double> values) {
  for (int64_t i = 0; i < std::ssize(values); ++i)
    values[i] = i % keys <= i / keys % queries + keys - queries ? 0 : -kInf;
}

// Kernels skip a tile of keys that no query sees, so the keys are hidden in runs, and for some
// seeds in every row alike. Those that remain get 0, or biases that any float holds exactly.
void PaintArbitraryMask(const Shape& shape, uint64_t hash, std::span<double> values) {
  constexpr uint64_t kRuns[] = {1, 1, 8, 64}, kShownIn64[] = {56, 32, 8, 1};
  const uint64_t run = kRuns[hash % 4], shown = kShownIn64[hash / 4 % 4];
  const bool rows_alike = hash / 16 % 2 == 0, has_biases = hash / 32 % 4 != 0;
  const int64_t keys = shape[3], queries = shape[2], heads = shape[1];
  for (int64_t r = 0; r * keys < std::ssize(values); ++r) {
    const uint64_t of_row =
        Mix(Mix(Mix(hash, r / queries / heads), r / queries % heads), r % queries);
    const std::span row = values.subspan(r * keys, keys);
    for (int64_t j = 0; j < keys; ++j) {
      const double bias = has_biases ? static_cast<double>(Mix(~of_row, j) % 64) / 16 - 3 : 0;
      row[j] = Mix(rows_alike ? hash : of_row, j / run) % 64 < shown ? bias : -kInf;
    }
    // A row that is wholly masked checks little, so few are left so.
    if (of_row % 32 == 31) {
      std::ranges::fill(row, -kInf);
    } else if (std::ranges::max(row) == -kInf) {
      row[of_row / 32 % keys] = row[of_row / 4096 % keys] = 0;
    }
  }
}

void PaintMask(const Settings& s, const Generated& mask) {
  if (s[kMask] == Mask::causal) return PaintCausalMask(mask.shape[2], mask.shape[3], mask.values);
  PaintArbitraryMask(mask.shape, mask.bits, mask.values);
}

// Near the scores, so that a sink takes some of each row and seldom all of it.
void PaintSinks(const Settings&, const Generated& sinks) {
  for (size_t head = 0; head < sinks.values.size(); ++head)
    sinks.values[head] = static_cast<double>(Mix(sinks.bits, head) % 128) / 16 - 3;
}

}  // namespace

Operand MaskOperand() { return {.name = "mask", .stream = 16, .adapt = PaintMask}; }

Operand SinksOperand() {
  return {.name = "sinks", .format = &reference::kF32, .stream = 17, .adapt = PaintSinks};
}

FieldList MaskFields() { return {kMaskType, kMaskVaries, kMaxBias, kHasSinks, kMaskStride}; }

std::vector<Trait> MaskTraits() {
  return {{"causal mask", "mask == causal"},
          {"arbitrary mask", "mask == arbitrary"},
          {"several masks", "mask_varies != no"},
          {"ALiBi", "max_bias != none"},
          {"sinks", "sinks == true"}};
}

void ConstrainMask(size_t mask_operand, Settings& s, const Rules& rules) {
  const Format& format = s[kMaskType] > 0 ? *Formats()[s[kMaskType] - 1] : reference::kF32;
  rules.Require(
      format.is_float(), [&] { kMaskType.Reset(s); }, "a mask holds floats, not {}", format.name);
  for (const Field* field : std::initializer_list<const Field*>{&kMaskVaries, &kMaxBias}) {
    rules.Require(
        s[kMask] == Mask::arbitrary || field->IsDefault(s), [&] { field->Reset(s); },
        "{} needs mask=arbitrary", field->name);
  }
  rules.Require(
      s[kMask] != Mask::none || s[kMaskStride] == 0, [&] { kMaskStride.Reset(s); },
      "mask_stride is given, but the case has no mask");
  Field spelled = DataOf("mask", {"mask_data"});
  spelled.operand = mask_operand;
  rules.Require(
      s[kMask] != Mask::causal || spelled.IsDefault(s), [&] { spelled.Reset(s); },
      "mask_data needs mask=arbitrary");
}

Shape MaskShape(const Settings& s, int64_t batch, int64_t heads, int64_t queries, int64_t keys) {
  if (s[kMask] == Mask::none) return {};
  const int32_t varies = s[kMaskVaries];
  return reference::MakeShape((varies & 1) != 0 ? batch : 1, (varies & 2) != 0 ? heads : 1, queries,
                              keys);
}

Shape SinksShape(const Settings& s, int64_t heads) {
  return s[kHasSinks] != 0 ? reference::MakeShape(heads) : Shape{};
}

}  // namespace lanefuzz::operators
