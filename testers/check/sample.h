// The rows of a large output that are compared with the reference. A row is all the elements that
// share every coordinate but the last, so a sample meets every tile of channels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "testers/case/operator.h"

namespace lanefuzz {

// A flag for each row; empty for all rows.
using RowFlags = std::vector<uint8_t>;

// The edges, the borders of tiles and one row in 16. Empty if all rows are cheap to compare.
RowFlags SampleRows(const Geometry& geometry, size_t output);

// Lets the rows that are not in the sample hold anything.
void ExcuseOtherRows(const RowFlags& sample, std::span<reference::Allowed> allowed);

// The elements of the rows that are.
std::vector<reference::Allowed> InSample(const RowFlags& sample,
                                         std::span<const reference::Allowed> allowed);

// The rows outside the sample in which an element has this value. Empty if there are none.
RowFlags OtherRowsWith(double value, const RowFlags& sample, std::span<const double> output);

}  // namespace lanefuzz
