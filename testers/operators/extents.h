// Tensors of any rank, whose extents are a field.
#pragma once

#include "testers/operators/common.h"

namespace lanefuzz::operators {

int Rank(const Extents& extents);

// With leading axes of extent 1, up to `rank`.
Shape Widened(const Extents& extents, int rank);
inline Shape ShapeOf(const Extents& extents) { return Widened(extents, Rank(extents)); }

// Fuzzed extents are drawn one by one, so they seldom agree, and it is the repairs that vary the
// ranks and the axes that do. They choose by the seed, from 0 to 3. The default seed always chooses
// 0, so that an edit to a shrunk or typed case has no side effects.
int32_t Choose(const Settings& s, uint64_t question);

// A multiple of `block`, for a length that is none. Fuzzed lengths are mostly under one block, so
// those are spread over the first few multiples.
constexpr int32_t WholeBlocks(int32_t length, int32_t block) {
  return block * (length < block ? 1 + (length + 3) % 4 : length / block);
}

void RequireWholeBlocks(const FieldOf<Extents>& field, int32_t block, Settings& s,
                        const Rules& rules);

// No extent before the last is 0.
void RequireNoGaps(const FieldOf<Extents>& field, Settings& s, const Rules& rules);

}  // namespace lanefuzz::operators
