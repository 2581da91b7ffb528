#include "testers/check/sample.h"

#include <algorithm>

#include "testers/case/layout.h"

namespace lanefuzz {
namespace {

constexpr double kLeastWorkToSample = 1 << 20;
constexpr int64_t kRowsAtEachEnd = 32;  // a tile or more, and a tail
constexpr int64_t kBlockOfRows = 64;
constexpr int64_t kShortAxis = 16;  // much of a shorter one is edge

bool IsAtBorder(int64_t at, int64_t extent) {
  return extent >= kShortAxis && (at == extent - 1 || (at + 1) % kBlockOfRows < 2);
}

}  // namespace

RowFlags SampleRows(const Geometry& geometry, size_t output) {
  const Shape& shape = geometry.shapes[output];
  const auto rows = static_cast<int64_t>(CountRows(shape));
  if (rows <= 4 * kRowsAtEachEnd || geometry.written.range != Range{} ||
      CountElements(shape) * geometry.work_per_output < kLeastWorkToSample)
    return {};
  RowFlags sample(rows);
  for (int64_t row = 0; row < rows; ++row) {
    bool is_wanted = std::min(row, rows - 1 - row) < kRowsAtEachEnd || IsAtBorder(row, rows) ||
                     Mix(0, row) % 16 == 0;
    for (int64_t axis = shape.rank - 2, rest = row; axis >= 0; rest /= shape[axis--])
      is_wanted |= IsAtBorder(rest % shape[axis], shape[axis]);
    sample[row] = is_wanted ? 1 : 0;
  }
  return sample;
}

void ExcuseOtherRows(const RowFlags& sample, std::span<reference::Allowed> allowed) {
  using reference::Allowed;
  for (size_t row = 0; row < sample.size(); ++row) {
    const size_t length = allowed.size() / sample.size();
    if (sample[row] != 0) continue;
    std::ranges::fill(allowed.subspan(row * length, length),
                      Allowed{-kInf, kInf, kNan, Allowed::kNan | Allowed::kUnchecked});
  }
}

std::vector<reference::Allowed> InSample(const RowFlags& sample,
                                         std::span<const reference::Allowed> allowed) {
  const size_t length = allowed.size() / sample.size();
  std::vector<reference::Allowed> kept;
  for (size_t row = 0; row < sample.size(); ++row) {
    const std::span elements = allowed.subspan(row * length, length);
    if (sample[row] != 0) kept.insert(kept.end(), elements.begin(), elements.end());
  }
  return kept;
}

RowFlags OtherRowsWith(double value, const RowFlags& sample, std::span<const double> output) {
  const size_t length = output.size() / sample.size();
  RowFlags rows;
  for (size_t row = 0; row < sample.size(); ++row) {
    if (sample[row] != 0 || std::ranges::count(output.subspan(row * length, length), value) == 0)
      continue;
    rows.resize(sample.size());
    rows[row] = 1;
  }
  return rows;
}

}  // namespace lanefuzz
