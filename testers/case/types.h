// The `type` of a case is a preset: it gives each operand its format.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "reference/formats.h"
#include "testers/case/values.h"

namespace lanefuzz {

using reference::Format;

struct Preset {
  std::string_view name;
  const Format *values, *weights, *sums;
};

// In the order of Type.
inline constexpr Preset kPresets[] = {
    {"f32", &reference::kF32, &reference::kF32, &reference::kF32},
    {"f16", &reference::kF16, &reference::kF16, &reference::kF16},
    {"qu8", &reference::kQu8, &reference::kQu8, &reference::kS32},
    {"qs8", &reference::kQs8, &reference::kQs8, &reference::kS32},
    {"qc8", &reference::kQs8, &reference::kQc8, &reference::kS32},
    {"u8", &reference::kU8, &reference::kU8, &reference::kS32},
    {"s8", &reference::kS8, &reference::kS8, &reference::kS32},
    {"bf16", &reference::kBf16, &reference::kBf16, &reference::kBf16},
};

// Those that an engine's input can name without the marker.
inline constexpr size_t kUnmarkedTypes = 7;

constexpr const Preset& PresetOf(Type type) { return kPresets[static_cast<size_t>(type)]; }

// No input is wasted on a type that is not there: it gets one of `available`, which is in the
// order of Type. A stored input keeps the type that it got, so later types are a last resort.
inline Type ChooseType(Type decoded, std::span<const Type> available) {
  if (std::ranges::count(available, decoded) > 0) return decoded;
  const size_t unmarked =
      std::ranges::count_if(available, [](Type t) { return size_t(t) < kUnmarkedTypes; });
  return available[static_cast<size_t>(decoded) % (unmarked > 0 ? unmarked : available.size())];
}

}  // namespace lanefuzz
