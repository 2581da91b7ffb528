#include "testers/case/ladder.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "testers/case/edit.h"
#include "testers/case/layout.h"
#include "testers/case/validity.h"

namespace lanefuzz {
namespace {

// Images, channels, tokens, heads and classes of ResNet, MobileNet, ViT, BERT, Whisper and Llama.
constexpr int32_t kModelExtents[] = {
    3,    7,    12,   14,   28,   32,   56,   64,    77,    80,    96,    112,   128,   144,  192,
    197,  224,  256,  299,  320,  384,  512,  576,   640,   768,   960,   1000,  1024,  1280, 1500,
    1536, 2048, 2304, 3072, 4096, 5120, 8192, 11008, 14336, 30522, 32000, 50257, 128256};
constexpr int32_t kThreadCounts[] = {2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 12, 16, 24, 31, 64};
constexpr double kLongestAxis = 1 << 20;

// A slot that can grow, and its share of the steps.
struct Axis {
  const Field* field;
  int slot;
  uint32_t weight;
};

bool CanGrow(const Field& field) {
  return field.Has(Field::kWork) && !field.Has(Field::kGap) && field.tag != fields::kRuns.tag;
}

// Of a tensor, and not of a window or a pad.
bool IsExtent(const Field& field) {
  constexpr int32_t kLeastUsualExtent = 9;
  return CanGrow(field) && field.usual >= kLeastUsualExtent;
}

// Returns whether any slot was over 1.
bool Halve(const Field& field, Settings& s) {
  const Settings before = s;
  for (int slot = 0; slot < field.NumberSlots(); ++slot) {
    if (const double value = field.Get(s, slot); value > 1) field.Set(s, slot, value / 2);
  }
  return !field.Equal(s, before);
}

class Climber {
 public:
  Climber(Case& c, const Domain& domain, uint32_t growth)
      : c_(c), domain_(domain), random_(growth), budget_(CostOfRung(RungOf(growth))) {}

  void Run() {
    Try([&](Case& c) { c.setups.resize(random_.OneIn(8) ? c.setups.size() : 1); });
    const Settings small = c_.setups[0];
    // Gaps would grow with every step, and spelled-out elements would be lost among the others.
    Try([](Case& c) {
      for (const Field& field : c.op->fields) {
        if (!field.Has(Field::kGap) && field.syntax != Field::kElements) continue;
        for (Settings& s : c.setups) field.Reset(s);
      }
      for (Settings& s : c.setups) fields::kFailAllocations.Reset(s);
    });
    if (!(random_.OneIn(8) && SpreadOut())) {
      const bool is_layer = random_.OneIn(3) && TakeLayer();
      if (!is_layer && random_.OneIn(2)) Shorten();
      // The axes that were chosen may reach their ends before the budget is used.
      for (int round = 0; !is_layer && round < 3 && 4 * CostOf(c_) < budget_; ++round) Lengthen();
      if (random_.OneIn(3)) RestoreGaps(small);
    }
    if (random_.OneIn(2)) TrySlot(fields::kThreads, 0, random_.Among(kThreadCounts));
    // A long sum is held to a tight bound only where it is exact.
    if (random_.OneIn(2))
      TrySlot(fields::kData, 0, random_.Below(static_cast<size_t>(Data::sparse) + 1));
    if (c_.op->reference.samples) TrySlot(fields::kSampled, 0, 1);
  }

 private:
  // Keeps the change if the case then lies in the domain and the budget.
  bool Try(const std::function<void(Case&)>& change) {
    Case next = c_;
    change(next);
    for (int attempt = 0; attempt < 2; ++attempt) {  // a repair may leave a multiple
      domain_.Project(next);
      Repair(next);
      if (CostOf(next) > budget_ || Measure(next).memory > kSizeLimit.memory) return false;
      if (domain_.Excludes(next)) continue;
      const bool is_new = next != c_;
      c_ = std::move(next);
      return is_new;
    }
    return false;
  }

  // Later set-ups keep their distance from the first.
  bool TrySlot(const Field& field, int slot, double value) {
    const double step = value - field.Get(c_.setups[0], slot);
    return Try([&](Case& c) {
      for (size_t i = 0; i < c.setups.size(); ++i) {
        const double before = field.Get(c_.setups[i], slot);
        SetSlot(c, i, field, slot, std::clamp<double>(before + step, field.min, field.limit));
      }
    });
  }

  // Where a layer is too large for the rung, one of its extents gives way, and the others stay.
  bool TakeLayer() {
    for (int attempt = 0; attempt < 4 && c_.op->take_layer != nullptr; ++attempt) {
      Settings layer = c_.setups[0];
      c_.op->take_layer(*c_.op, layer, random_);
      std::vector<const Field*> extents;
      for (const Field& field : c_.op->fields) {
        if (IsExtent(field) && !field.IsDefault(layer)) extents.push_back(&field);
      }
      const Field* yielding = extents.empty() ? nullptr : random_.Among(extents);
      do {
        if (Try([&](Case& c) { c.setups = {layer}; })) return true;
      } while (yielding != nullptr && Halve(*yielding, layer));
    }
    return false;
  }

  // Several axes grow together, the extents of tensors more often than windows and pads.
  std::vector<Axis> ChooseAxes() {
    std::vector<Axis> all, chosen;
    for (const Field& field : c_.op->fields) {
      if (!CanGrow(field)) continue;
      const bool likely = IsExtent(field) || random_.OneIn(3);
      for (int slot = 0; slot < field.NumberSlots(); ++slot) {
        if (field.syntax == Field::kExtents && field.Get(c_.setups[0], slot) == 0) continue;
        all.push_back({&field, slot, 1 + random_.Below(4)});
        if (likely && !random_.OneIn(4)) chosen.push_back(all.back());
      }
    }
    if (all.empty() || (!chosen.empty() && !random_.OneIn(8))) return chosen;
    return {random_.Among(all)};
  }

  // On a low rung, some axes can be long only if the others are short.
  void Shorten() {
    Try([&](Case& c) {
      for (const Field& field : c.op->fields) {
        for (int slot = 0; CanGrow(field) && slot < field.NumberSlots(); ++slot) {
          if (random_.OneIn(4)) continue;
          const double least = std::max(field.min, 1);
          for (Settings& s : c.setups) field.Set(s, slot, std::min(field.Get(s, slot), least));
        }
      }
    });
  }

  void Lengthen() {
    const std::vector<Axis> chosen = ChooseAxes();
    for (std::vector<Axis> growing = chosen; !growing.empty();) {
      const size_t index = random_.Below(growing.size());
      const auto [field, slot, weight] = growing[index];
      if (random_.Below(4) >= weight) continue;
      const double value = ValueOf(growing[index]);
      const double most = field->limit >= fields::kMaxExtent
                              ? kLongestAxis
                              : std::min<double>(field->limit, 8.0 * field->fuzz_max);
      const double next = std::min(value + 1 + std::floor(value * random_.Below(128) / 64), most);
      if (!TrySlot(*field, slot, next) || ValueOf(growing[index]) <= value || ++steps_ > 400)
        growing.erase(growing.begin() + index);
    }
    const bool as_in_models = random_.OneIn(3);
    for (const Axis& axis : chosen) {
      const auto value = static_cast<int32_t>(ValueOf(axis));
      const int32_t* above = std::ranges::upper_bound(kModelExtents, value);
      if (above == kModelExtents) continue;
      if (as_in_models) {
        TrySlot(*axis.field, axis.slot, above[-1]);
      } else if (random_.OneIn(3)) {  // at the border of a block
        TrySlot(*axis.field, axis.slot, std::bit_floor<uint32_t>(value) + random_.Below(3) - 1);
      }
    }
  }

  double ValueOf(const Axis& axis) const { return axis.field->Get(c_.setups[0], axis.slot); }

  void RestoreGaps(const Settings& small) {
    for (const Field& field : c_.op->fields) {
      if (field.Has(Field::kGap)) Try([&](Case& c) { field.Copy(small, c.setups[0]); });
    }
  }

  // Widens strides until a buffer spans more than a 32-bit offset does, of bytes or of elements.
  bool SpreadOut() {
    constexpr double kLeastBudget = CostOfRung(2);  // a few hundred stretches
    const double budget = std::exchange(budget_, std::max(budget_, kLeastBudget));
    bool is_spread = false;
    for (const Field& field : c_.op->fields) {
      const bool is_stride = field.aspect == Field::kStride || field.aspect == Field::kBatchStride;
      if (!is_stride || random_.OneIn(2)) continue;
      Settings probe = c_.setups[0];
      const auto span = [&](double stride) {
        field.Set(probe, 0, stride);
        return Describe(*c_.op, probe, c_.op->geometry(probe), field.operand).TotalSize();
      };
      constexpr double kProbe = 1 << 20;
      const double bytes_per_step = (span(2 * kProbe) - span(kProbe)) / kProbe;
      if (bytes_per_step == 0) continue;
      const double goal = std::ldexp(1 + random_.Below(256) / 256.0, 31 + random_.Below(3));
      is_spread |=
          TrySlot(field, 0, std::min<double>(std::ceil(goal / bytes_per_step), field.limit));
    }
    if (!is_spread) budget_ = budget;
    return is_spread;
  }

  Case& c_;
  const Domain& domain_;
  Random random_;
  double budget_;
  int steps_ = 0;  // a repair may take from one axis what another gains
};

}  // namespace

double CostOf(const Case& c) {
  const CaseSize size = Measure(c);
  if (size.bytes > kSizeLimit.bytes) return HUGE_VAL;
  double cost = size.work + 12 * size.elements + size.memory / 4;
  for (const Settings& s : c.setups) {
    const Geometry geometry = c.op->geometry(s);
    // The checker keeps several numbers for each output. A library fills short rows up to a vector,
    // gathers the terms of each row in one place, and may copy an image with its padding.
    for (size_t i = 0; i < c.op->operands.size(); ++i) {
      const Shape& shape = geometry.shapes[i];
      cost += 24 * CountRows(shape);
      if (i >= c.op->first_output)
        cost += 48 * CountElements(shape) + 8 * CountRows(shape) * geometry.work_per_output;
    }
    const auto [top, right, bottom, left] = geometry.params.padding;
    if ((top | right | bottom | left) == 0) continue;
    const Shape& image = geometry.shapes[0];
    cost += 2.0 * image[0] * (top + image[1] + bottom) * (left + image[2] + right) * image[3];
  }
  return cost;
}

void Grow(Case& c, const Domain& domain, uint32_t growth) { Climber(c, domain, growth).Run(); }

}  // namespace lanefuzz
