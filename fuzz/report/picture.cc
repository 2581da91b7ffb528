// An output as a grid. A row holds the last axis, or the last two where they fit, so that an image
// looks like one, with each pixel a run of channels.

#include "fuzz/report/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "testers/case/operator.h"

namespace lanefuzz {
namespace {

constexpr int64_t kMostColumns = 64, kMostRows = 32;
constexpr int64_t kMostElements = int64_t{1} << 40;
constexpr int kPitch = 14, kSide = 12, kGroupGap = 5;

int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

// 0 if the verdict has no picture. It may come from a file, so nothing is taken for granted.
int64_t CountElements(const Verdict& verdict) {
  if (verdict.shape.empty() || verdict.wrong.empty()) return 0;
  int64_t count = 1;
  for (const int64_t extent : verdict.shape) {
    if (extent < 1 || extent > kMostElements / count) return 0;
    count *= extent;
  }
  const auto [least, most] = std::minmax_element(verdict.wrong.begin(), verdict.wrong.end());
  return *least >= 0 && *most < count ? count : 0;
}

std::string AxisName(const Failure& failure, size_t axis) {
  const std::string_view letters = failure.c.op->output().axes;
  return letters.size() == failure.verdict.shape.size() ? std::string(1, letters[axis])
                                                        : fmt::format("axis {}", axis);
}

// Such as "0–2, 7".
std::string Ranges(const std::set<int64_t>& values) {
  constexpr size_t kMostRanges = 6;
  std::vector<std::string> ranges;
  for (const int64_t first : values) {
    if (values.contains(first - 1)) continue;
    int64_t last = first;
    while (values.contains(last + 1)) ++last;
    ranges.push_back(first == last ? fmt::format("{}", first) : fmt::format("{}–{}", first, last));
  }
  if (ranges.size() > kMostRanges) {
    ranges.resize(kMostRanges);
    ranges.emplace_back("…");
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

// Where the wrong elements lie on each axis that has more than one place.
std::string Whereabouts(const Failure& failure, int64_t elements) {
  const Verdict& verdict = failure.verdict;
  std::vector<std::string> parts;
  int64_t step = elements;
  for (size_t axis = 0; axis < verdict.shape.size(); ++axis) {
    const int64_t extent = verdict.shape[axis];
    step /= extent;
    if (extent == 1) continue;
    std::set<int64_t> places;
    for (const int64_t index : verdict.wrong) places.insert(index / step % extent);
    parts.push_back(std::ssize(places) == extent
                        ? "every " + AxisName(failure, axis)
                        : fmt::format("{} = {}", AxisName(failure, axis), Ranges(places)));
  }
  return parts.empty() ? "" : fmt::format("; wrong at {}", fmt::join(parts, " and "));
}

struct Grid {
  Grid(const std::vector<int64_t>& shape, int64_t elements) : first_across(shape.size() - 1) {
    width = shape.back();
    if (first_across > 0 && (width == 1 || width * shape[first_across - 1] <= kMostColumns)) {
      group = width > 1 ? width : kMostColumns;
      width *= shape[--first_across];
    }
    height = elements / width;
    across = DivideUp(width, kMostColumns);
    down = DivideUp(height, kMostRows);
  }

  int64_t columns() const { return DivideUp(width, across); }
  int64_t rows() const { return DivideUp(height, down); }
  int64_t CellOf(int64_t index) const {
    return index / width / down * columns() + index % width / across;
  }
  int64_t LastElementOf(int64_t row, int64_t column) const {
    return (std::min((row + 1) * down, height) - 1) * width +
           std::min((column + 1) * across, width) - 1;
  }
  int64_t Left(int64_t column) const { return column * kPitch + column / group * kGroupGap; }

  size_t first_across;           // axis
  int64_t width, height;         // in elements
  int64_t across, down;          // elements in a cell
  int64_t group = kMostColumns;  // cells between gaps
};

std::string Legend(const Failure& failure, const Grid& grid) {
  std::vector<std::string> across, down;
  for (size_t axis = 0; axis < failure.verdict.shape.size(); ++axis) {
    if (failure.verdict.shape[axis] > 1)
      (axis < grid.first_across ? down : across).push_back(AxisName(failure, axis));
  }
  std::string text;
  if (!across.empty()) text += fmt::format(" Across: {}.", fmt::join(across, ", "));
  if (!down.empty()) text += fmt::format(" Down: {}.", fmt::join(down, ", "));
  if (grid.across * grid.down > 1)
    text += fmt::format(" A cell is {}×{} elements, and marked if any is wrong.", grid.down,
                        grid.across);
  if (failure.verdict.wrong.size() >= Verdict::kMostListed)
    text +=
        fmt::format(" Only the first {} wrong ones are known; the cells after them are left open.",
                    Verdict::kMostListed);
  return text;
}

// Row by row: `X` if a cell is wrong, `.` if it is right, and `?` if that is not known.
std::vector<std::string> Cells(const Verdict& verdict, const Grid& grid) {
  const int64_t last_known =
      verdict.wrong.size() >= Verdict::kMostListed ? verdict.wrong.back() : kMostElements;
  std::vector<std::string> rows(grid.rows());
  for (int64_t row = 0; row < grid.rows(); ++row) {
    for (int64_t column = 0; column < grid.columns(); ++column)
      rows[row] += grid.LastElementOf(row, column) > last_known ? '?' : '.';
  }
  for (const int64_t index : verdict.wrong)
    rows[grid.CellOf(index) / grid.columns()][grid.CellOf(index) % grid.columns()] = 'X';
  return rows;
}

std::string Caption(const Failure& failure, int64_t elements) {
  return fmt::format("Shape {}{}.", fmt::join(failure.verdict.shape, "×"),
                     Whereabouts(failure, elements));
}

}  // namespace

std::string TextPicture(const Failure& failure) {
  const int64_t elements = CountElements(failure.verdict);
  if (elements == 0) return "";
  const Grid grid(failure.verdict.shape, elements);
  std::string text = fmt::format("  {}{}\n", Caption(failure, elements), Legend(failure, grid));
  for (const std::string& row : Cells(failure.verdict, grid)) {
    text += "   ";
    for (size_t at = 0; at < row.size(); at += grid.group) text += " " + row.substr(at, grid.group);
    text += "\n";
  }
  return text;
}

Markup OutputPicture(const Failure& failure) {
  const int64_t elements = CountElements(failure.verdict);
  if (elements == 0) return {};
  const Grid grid(failure.verdict.shape, elements);
  const std::vector<std::string> cells = Cells(failure.verdict, grid);
  Markup right, wrong, unknown;
  for (int64_t row = 0; row < grid.rows(); ++row) {
    for (int64_t column = 0; column < grid.columns(); ++column) {
      const char cell = cells[row][column];
      (cell == 'X'   ? wrong
       : cell == '?' ? unknown
                     : right) +=
          Fill("M{0} {1}h{2}v{2}h-{2}z", grid.Left(column), row * kPitch, kSide);
    }
  }
  const std::string what = Caption(failure, elements);
  return Fill(
      R"(<figure class=output><svg width="{0}" viewBox="0 0 {0} {1}" role="img" aria-label="{2}">
<path class="right" d="{3}"/><path class="wrong" d="{4}"/><path class="unknown" d="{5}"/></svg>
<figcaption>{2}{6}</figcaption></figure>)",
      grid.Left(grid.columns() - 1) + kSide, (grid.rows() - 1) * kPitch + kSide, what, right, wrong,
      unknown, Legend(failure, grid));
}

}  // namespace lanefuzz
