#include "fuzz/triage/complexity.h"

#include <bit>
#include <cmath>

#include "testers/case/fields.h"
#include "testers/case/operator.h"

namespace lanefuzz {
namespace {

// The bits that it takes to write a real number down.
double Digits(double value) {
  if (value == 0) return std::signbit(value) ? 1 : 0;
  if (!std::isfinite(value)) return 200;
  const int mantissa_bits =
      23 - std::countr_zero(std::bit_cast<uint32_t>(static_cast<float>(value)) | 1 << 23);
  return 1 + mantissa_bits + std::abs(std::ilogb(value)) + (value < 0 ? 1 : 0);
}

}  // namespace

Complexity::Complexity(const Case& c) : setups(c.setups.size()), seed(c.setups[0][fields::kSeed]) {
  for (size_t i = 0; i < c.setups.size(); ++i) {
    const Settings& setup = c.setups[i];
    for (const Field& field : c.op->fields) {
      if (field.tag == fields::kSeed.tag || (i > 0 && !field.Has(Field::kPerSetup))) continue;
      if (field.syntax == Field::kElements) {
        for (const Element& element : field.ElementsOf(setup)) size += 1 + Digits(element.value);
      }
      for (int slot = 0; slot < field.Slots(); ++slot) {
        const double value = field.Get(setup, slot);
        // Explicit sides say more than `same` or `auto`, so even four of them count as simpler.
        const int weight = field.syntax == Field::kSides && slot == kAutomaticSlot ? 5 : 1;
        if (value != (i > 0 ? field.Get(c.setups[i - 1], slot) : field.Default(slot)))
          slots += weight;
        if (value == field.Default(slot)) continue;
        size += field.IsReal() ? Digits(value) : std::abs(value);
      }
    }
  }
}

}  // namespace lanefuzz
