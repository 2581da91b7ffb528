// Large cases. Each grows out of a small one, to the cost of one rung of a ladder.
#pragma once

#include <cstdint>

#include "testers/case/domain.h"

namespace lanefuzz {

inline constexpr int kRungs = 6;

// In multiply-adds: from 2^18 on rung 0, four times as many on each, to 2^28.
constexpr double CostOfRung(int rung) { return static_cast<double>(1 << (18 + 2 * rung)); }

// A growth says which rung a case goes to, and seeds the choices on the way. It is never 0.
constexpr uint32_t MakeGrowth(int rung, uint32_t seed) { return seed << 3 | (rung + 1); }
constexpr int RungOf(uint32_t growth) { return static_cast<int>((growth - 1) % 8 % kRungs); }

// The multiply-adds of a valid case, with its memory counted as so many more.
double CostOf(const Case& c);

// Makes a valid case of the domain larger, and keeps it so. It needs only the operator's fields.
void Grow(Case& c, const Domain& domain, uint32_t growth);

}  // namespace lanefuzz
