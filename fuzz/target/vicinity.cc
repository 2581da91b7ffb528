#include "fuzz/target/vicinity.h"

#include <algorithm>
#include <cmath>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"
#include "testers/case/ladder.h"
#include "testers/case/validity.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr double kCheapCost = CostOfRung(0);

bool TakesCase(const Kernel& kernel, const Case& c) {
  return kernel.IsFor(c) && kernel.Exclusion(c).empty();
}

std::string OpeningFor(size_t centre) { return fmt::format("centre {:09}", centre); }

// It says how much of the same work there is, where a window's size says what work.
bool IsExtent(const Field& field) {
  return field.Has(Field::kWork) && !field.Has(Field::kGap) && field.limit >= fields::kMaxExtent;
}

// Changing it would choose other kernels.
bool PicksKernels(const Field& field) {
  return field.tag == fields::kType.tag || field.aspect == Field::kFormat ||
         field.Has(Field::kSelects);
}

class Wanderer {
 public:
  Wanderer(const Case& centre, const Kernel& kernel, Random& random)
      : c_(centre), kernel_(kernel), random_(random) {}

  Case Wander() {
    // Twice the cost is half as likely, so each size gets about the same time.
    const double budget = kCheapCost * 0x1p32 / (1.0 + static_cast<uint32_t>(random_.Next()));
    if (CostOf(c_) > budget || !random_.OneIn(4)) ForgetElements();
    for (int tries = 0; tries < 256 && CostOf(c_) > budget; ++tries) HalveAnExtent();
    limit_ = 2 * std::max(CostOf(c_), kCheapCost);
    do {
      Step();
    } while (!random_.OneIn(3));
    Try(fields::kSeed, 0, random_.Below(fields::kSeed.fuzz_max + 1));
    return c_;
  }

 private:
  // Keeps the change if the kernel still takes the case, and it has not grown much.
  void Keep(const std::function<void(Case&)>& change) {
    Case next = Edited(c_, change);
    if (CostOf(next) <= limit_ && TakesCase(kernel_, next)) c_ = std::move(next);
  }

  void Try(const Field& field, int slot, double value) {
    const size_t setup = random_.Below(c_.setups.size());
    Keep([&](Case& c) { SetSlot(c, setup, field, slot, value); });
  }

  void ForgetElements() {
    for (const Field& field : c_.op->fields) {
      if (field.syntax != Field::kElements) continue;
      for (Settings& setup : c_.setups) field.Reset(setup);
    }
  }

  // Long ones first, and with the same tail for as long as they can keep it.
  void HalveAnExtent() {
    std::vector<std::pair<const Field*, int>> choices;
    for (const Field& field : c_.op->fields) {
      for (int slot = 0; IsExtent(field) && slot < field.Slots(); ++slot) {
        const double most = std::ranges::max(
            {field.Get(c_.setups.front(), slot), field.Get(c_.setups.back(), slot), 1.0});
        choices.insert(choices.end(), std::ilogb(most), {&field, slot});
      }
    }
    if (choices.empty()) return;
    const auto [field, slot] = random_.Among(choices);
    Keep([&](Case& c) {
      for (Settings& setup : c.setups) {
        const auto value = static_cast<int32_t>(field->Get(setup, slot));
        if (value > 1)
          field->Set(setup, slot, value >= 64 ? value / 64 * 32 + value % 32 : value / 2);
      }
    });
  }

  void Step() {
    if (random_.OneIn(16) && c_.setups.size() < kMaxFuzzedSetups)
      return c_.setups.push_back(Settings(c_.setups.back()));
    const bool wants_size = random_.OneIn(2);
    const Field* field = nullptr;
    do {  // `runs` suits either wish
      field = &random_.Among(c_.op->fields);
    } while (PicksKernels(*field) || field->syntax == Field::kElements ||
             (wants_size && (!field->Has(Field::kWork) || field->Has(Field::kGap))));
    const int slot = static_cast<int>(random_.Below(field->NumberSlots()));
    const bool is_size =
        field->syntax == Field::kSize || field->syntax == Field::kSides || IsExtent(*field);
    if (!is_size) return Try(*field, slot, DecodeSlot(*field, slot, random_.Next()));
    const double value = field->Get(c_.setups[0], slot);
    if (field->syntax == Field::kExtents && value == 0) return;
    const double step = 1 + random_.Below(IsExtent(*field) && random_.OneIn(2) ? 16 : 1);
    Try(*field, slot,
        std::clamp<double>(random_.OneIn(2) ? value + step : value - step,
                           IsExtent(*field) ? 1 : field->min, field->limit));
  }

  Case c_;
  const Kernel& kernel_;
  Random& random_;
  double limit_ = CostOf(c_);
};

}  // namespace

Vicinity::Vicinity(std::string_view lines) {
  ForEachLine(lines, "--around",
              [&](std::string_view line) { centres_.push_back(ParseCase(line)); });
}

bool Vicinity::Concerns(const Kernel& kernel) const {
  return is_everything() ||
         std::ranges::any_of(centres_, [&](const Case& c) { return TakesCase(kernel, c); });
}

std::set<std::string> Vicinity::Openings(std::string_view lines) {
  std::set<std::string> inputs;
  ForEachLine(lines, "--around", [&](auto) { inputs.insert(OpeningFor(inputs.size())); });
  return inputs;
}

std::optional<Case> Vicinity::CaseFor(const Kernel& kernel, std::string_view input) const {
  Random random(Hash(input));
  size_t index = random.Below(centres_.size());
  bool is_opening = false;
  for (size_t i = 0; input.size() == OpeningFor(0).size() && i < centres_.size(); ++i) {
    if (input != OpeningFor(i)) continue;
    index = i;
    is_opening = true;
  }
  if (!TakesCase(kernel, centres_[index])) return std::nullopt;
  return is_opening ? centres_[index] : Wanderer(centres_[index], kernel, random).Wander();
}

}  // namespace lanefuzz
