#include "fuzz/target/mutator.h"

#include <algorithm>
#include <cmath>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"

namespace lanefuzz {
namespace {

class Mutator {
 public:
  Mutator(Case& c, Random& random) : c_(c), random_(random) {}

  void Step() {
    const uint32_t choice = random_.Below(16);
    if (choice == 0) return AddSetup();
    if (choice == 1 && c_.setups.size() > 1) {
      c_.setups.erase(c_.setups.begin() + AnySetup());
    } else if (choice == 2 && !c_.op->mutations.empty()) {
      random_.Among(c_.op->mutations)(c_, random_);
    } else if (choice == 5 && c_.op->output().FormatIn(c_.setups[0]).is_quantized() &&
               c_.op->output().fields[Field::kStep] != nullptr && random_.OneIn(2)) {
      TakeSpecialMultiplier();
    } else if (choice <= 4) {
      // As often as a field is set, or cases would drift towards having everything at once.
      const Field& field = AnyField(0);
      for (Settings& setup : c_.setups) field.Reset(setup);
    } else {
      ChangeField(AnySetup(), AnyField(random_.OneIn(2) ? Field::kWork : 0));
    }
  }

  // No feature rewards these, and a chosen alignment takes a buffer off its guard page. So they are
  // drawn anew for a few mutants, and none inherits them.
  void DrawHostFields() {
    const bool draws = random_.OneIn(6);
    for (const Field& field : c_.op->fields) {
      if (!field.Has(Field::kOfHost)) continue;
      for (size_t i = 0; i < c_.setups.size(); ++i) {
        const bool is_drawn = draws && random_.OneIn(2);
        SetSlot(c_, i, field, 0, is_drawn ? DecodeSlot(field, 0, random_.Next()) : field.Default());
      }
    }
  }

 private:
  size_t AnySetup() { return random_.Below(c_.setups.size()); }

  const Field& AnyField(int flags) {
    while (true) {  // `runs` has every flag that is asked for
      const Field& field = random_.Among(c_.op->fields);
      if ((field.flags & (flags | Field::kOfHost)) == flags) return field;
    }
  }

  // Stale state shows when one thing changes and the rest stays, or when an old size comes back.
  void AddSetup() {
    if (c_.setups.size() == kMaxFuzzedSetups) return;
    c_.setups.push_back(Settings(random_.OneIn(3) ? c_.setups[AnySetup()] : c_.setups.back()));
    if (!random_.OneIn(4)) ChangeField(c_.setups.size() - 1, AnyField(Field::kPerSetup));
  }

  // Scales that are picked one by one seldom give a multiplier next to a power of two, where its
  // own rounding matters, or one that shifts a sum by about its whole width.
  void TakeSpecialMultiplier() {
    const int around = random_.OneIn(2) ? 0 : random_.OneIn(2) ? -31 : 31;
    const int reach = around == 0 ? 16 : 2;
    const int exponent = around - reach + static_cast<int>(random_.Below(2 * reach + 1));
    const Field& output_scale = *c_.op->output().fields[Field::kStep];
    for (int attempt = 0; attempt < 16; ++attempt) {
      double output = std::ldexp(1, -exponent);
      for (const Field& field : c_.op->fields) {
        if (field.syntax != Field::kScale || &field == &output_scale) continue;
        const double scale = DecodeSlot(field, 0, random_.Next());
        SetSlot(c_, 0, field, 0, scale);
        output *= scale;
      }
      SetSlot(c_, 0, output_scale, 0, output);
      if (static_cast<unsigned>(std::ilogb(output) - kLeastScaleExponent) < 32) return;
    }
  }

  void ChangeField(size_t setup, const Field& field) {
    if (field.syntax == Field::kElements) {
      Elements& elements = field.ElementsOf(c_.setups[field.Has(Field::kPerSetup) ? setup : 0]);
      elements.insert(elements.begin(), DecodeElement(random_.Next()));
      return;
    }
    const int slot = static_cast<int>(random_.Below(field.Slots()));
    const bool is_integer = field.syntax != Field::kChoice && field.fuzz_max > 0 &&
                            !(field.syntax == Field::kSides && slot == kAutomaticSlot);
    const double value =
        is_integer && random_.OneIn(2)
            ? std::clamp<double>(Boundary(field, field.Get(c_.setups[setup], slot)), field.min,
                                 field.fuzz_max)
            : DecodeSlot(field, slot, random_.Next());
    SetSlot(c_, setup, field, slot, value);
  }

  // A neighbour of the value, of a multiple of a tile, of a power of two, or of an end of the
  // range.
  double Boundary(const Field& field, double value) {
    const int nudge = static_cast<int>(random_.Below(3)) - 1;
    const uint32_t choice = random_.Below(16);
    if (choice == 0) return (1 << random_.Below(13)) + nudge;
    if (choice <= 2) return (random_.OneIn(2) ? field.min : field.usual) + nudge;
    const uint32_t tile = 2U << random_.Below(5);
    if (choice <= 8 && tile <= static_cast<uint32_t>(field.usual))
      return tile * (1 + random_.Below(3)) + nudge;
    return value + (random_.OneIn(2) ? 1 : -1);
  }

  Case& c_;
  Random& random_;
};

std::string EncodeWithin(const Case& c, size_t max_size) {
  std::string bytes = Encode(c);
  const size_t room = std::min(max_size, kMaxInputBytes) / kRecordBytes * kRecordBytes;
  bytes.resize(std::min(std::max(bytes.size(), kRecordBytes), room));
  return bytes;
}

}  // namespace

std::string Mutate(const Operator& op, std::string_view input, size_t max_size, uint64_t seed) {
  Random random(seed);
  Case c = random.OneIn(32) ? RandomCase(op, random) : Decode(op, input);
  Mutator mutator(c, random);
  do {
    mutator.Step();
  } while (random.OneIn(2));
  mutator.DrawHostFields();
  // Otherwise a corpus's few seeds would give all the data, and all the automatic scales.
  if (random.OneIn(2)) SetSlot(c, 0, fields::kSeed, 0, random.Below(fields::kSeed.fuzz_max + 1));
  return EncodeWithin(c, max_size);
}

std::string CrossOver(const Operator& op, std::string_view a, std::string_view b, size_t max_size,
                      uint64_t seed) {
  Random random(seed);
  Case c = Decode(op, a);
  const Case other = Decode(op, b);
  for (const Field& field : op.fields) {
    if (random.OneIn(2)) continue;
    for (size_t i = 0; i < c.setups.size(); ++i)
      field.Copy(other.setups[i % other.setups.size()], c.setups[i]);
  }
  Mutator(c, random).DrawHostFields();
  return EncodeWithin(c, max_size);
}

}  // namespace lanefuzz
