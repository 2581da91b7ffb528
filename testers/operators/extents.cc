#include "testers/operators/extents.h"

#include <algorithm>

namespace lanefuzz::operators {

int Rank(const Extents& extents) {
  return static_cast<int>(std::find(extents.begin(), extents.end(), 0) - extents.begin());
}

Shape Widened(const Extents& extents, int rank) {
  Shape shape{rank};
  std::replace_copy(extents.begin(), extents.begin() + Rank(extents),
                    std::fill_n(shape.extents.begin(), rank - Rank(extents), 1), kEmptyExtent, 0);
  return shape;
}

int32_t Choose(const Settings& s, uint64_t question) {
  const int32_t seed = s[fields::kSeed];
  return seed == 0 ? 0 : static_cast<int32_t>(Mix(Mix(seed, 5), question) % 4);
}

void RequireWholeBlocks(const FieldOf<Extents>& field, int32_t block, Settings& s,
                        const Rules& rules) {
  const int last = Rank(s[field]) - 1;
  const int32_t extent = std::max(s[field][last], 0);
  rules.Require(
      extent % block == 0, [&] { field.Set(s, last, WholeBlocks(extent, block)); },
      "the last extent of {} must be a multiple of {}, the elements in a block", field.name, block);
}

void RequireNoGaps(const FieldOf<Extents>& field, Settings& s, const Rules& rules) {
  const Extents extents = s[field];
  int end = LF_MAX_RANK;
  while (end > 1 && extents[end - 1] == 0) --end;
  const auto close = [&] {
    Extents closed{1};
    for (int slot = 0, rank = 0; slot < end; ++slot) {
      const int32_t extent = extents[slot] != 0 ? extents[slot] : Choose(s, field.tag + slot);
      if (extent != 0) closed[rank++] = extent;
    }
    s.Set(field, closed);
  };
  rules.Require(Rank(extents) == end, close, "{} has an extent of 0", field.name);
}

}  // namespace lanefuzz::operators
