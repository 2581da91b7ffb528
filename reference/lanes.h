// Allowed values, several at a time. Every output of every case is bounded, summarized and
// compared, and a compiler left to itself would move each member of each element on its own.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "reference/operands.h"

// They are always inlined, so it does not matter how a vector would be passed.
#pragma clang diagnostic ignored "-Wpsabi"
#define LF_LANES [[gnu::always_inline]] inline

namespace lanefuzz::reference {

// The members of `kCount` elements.
template <size_t kCount>
struct AllowedLanes {
  using Floats = float __attribute__((ext_vector_type(kCount)));
  using Doubles = double __attribute__((ext_vector_type(kCount)));
  using Masks = int64_t __attribute__((ext_vector_type(kCount)));
  using Words = uint32_t __attribute__((ext_vector_type(kCount)));

  // Calls visit(index of the first, lanes) on all elements. The last lanes may be zeros.
  LF_LANES static void ForEach(std::span<const Allowed> elements, const auto& visit) {
    size_t i = 0;
    for (; i + kCount <= elements.size(); i += kCount) visit(i, Load(&elements[i], kIndices));
    if (i == elements.size()) return;
    Allowed last[kCount] = {};
    std::ranges::copy(elements.subspan(i), last);
    visit(i, Load(last, kIndices));
  }

  // Sets the first `count` of every `step`th element.
  LF_LANES void Store(Allowed* to, size_t count, size_t step) const {
    if (step == 1 && count >= kCount)
      return Store(to, kIndices, std::make_index_sequence<3 * kCount>());
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) {
      if (i < count) to[i * step] = {low[i], high[i], exact[i], static_cast<uint32_t>(flags[i])};
    }
  }

  Doubles low, high;
  Floats exact;
  Masks flags;

 private:
  // An element is three words, of which the last holds two members.
  static_assert(sizeof(Allowed) == 3 * sizeof(double));
  static constexpr std::make_index_sequence<kCount> kIndices{};

  template <size_t... kLane>
  LF_LANES static AllowedLanes Load(const Allowed* from, std::index_sequence<kLane...>) {
    using Stored = double __attribute__((ext_vector_type(3 * kCount)));
    Stored words;
    std::memcpy(&words, from, kCount * sizeof(Allowed));
    const auto rest =
        __builtin_bit_cast(Masks, __builtin_shufflevector(words, words, (3 * kLane + 2)...));
    return {__builtin_shufflevector(words, words, (3 * kLane)...),
            __builtin_shufflevector(words, words, (3 * kLane + 1)...),
            __builtin_bit_cast(Floats, __builtin_convertvector(rest, Words)), rest >> 32};
  }

  template <size_t... kLane, size_t... kWord>
  LF_LANES void Store(Allowed* to, std::index_sequence<kLane...>,
                      std::index_sequence<kWord...>) const {
    const auto rest = __builtin_bit_cast(
        Doubles, __builtin_convertvector(__builtin_bit_cast(Words, exact), Masks) | flags << 32);
    const auto words =
        __builtin_shufflevector(__builtin_shufflevector(low, high, kLane..., (kCount + kLane)...),
                                __builtin_shufflevector(rest, rest, kLane..., kLane...),
                                (kWord % 3 * kCount + kWord / 3)...);
    std::memcpy(to, &words, kCount * sizeof(Allowed));
  }
};

}  // namespace lanefuzz::reference
