// Where each element of a tensor lies in its buffer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/formats.h"

namespace lanefuzz {

// Part of a buffer, in bytes from its start.
struct Stretch {
  int64_t begin, end;
};

// A value. Axes count from the innermost in memory, as in Arm Compute Library; axes 0 and 1 make
// the plane that the border surrounds. Along axis 0, a block counts as one element.
class TensorDescriptor {
 public:
  TensorDescriptor() = default;
  TensorDescriptor(const reference::Format& format, std::span<const int64_t> extents);

  TensorDescriptor& SetBorder(lf_sides border);
  // Room for any of Arm Compute Library's kernels to read past the edges.
  TensorDescriptor& SetAutoBorder();
  // 0 makes the axis dense again. The axes outside it follow.
  TensorDescriptor& SetStride(int axis, int64_t bytes);
  // The axis behind each logical axis, outermost first. By default the order is row-major.
  TensorDescriptor& SetLogicalOrder(const std::array<int, LF_MAX_RANK>& axes);

  const reference::Format& format() const { return *format_; }
  int rank() const { return rank_; }
  int64_t extent(int axis) const { return extents_[axis]; }
  int64_t stride(int axis) const { return strides_[axis]; }
  lf_sides border() const { return {border_[0], border_[1], border_[2], border_[3]}; }

  // The least stride of `axis` at which the axes inside it do not overlap.
  int64_t DenseStride(int axis) const;
  // Of the first element, in bytes.
  int64_t Offset() const;
  // Ends with the last element's border: a stride's gap is not allocated after the last row.
  int64_t TotalSize() const;

  // A large buffer with wide gaps is sparse: it has memory only around these stretches, which hold
  // the elements and their borders. Empty for any other buffer.
  std::vector<Stretch> Stretches() const;
  // What its memory costs, in bytes.
  double Footprint() const;

  // As a kernel sees it, in a buffer that starts at `buffer`, which may be null. It has no name and
  // no quantization.
  lf_tensor View(std::byte* buffer) const;
  // The elements and their borders: all but the strides' gaps.
  lf_tensor BorderedView(std::byte* buffer) const;

  bool operator==(const TensorDescriptor&) const = default;

 private:
  TensorDescriptor& UpdateStrides();
  TensorDescriptor WithinBorders() const;
  int64_t SpanOfAxes(int count) const;
  int FirstSparseAxis() const;

  const reference::Format* format_ = &reference::kU8;
  int rank_ = 0;
  std::array<int64_t, LF_MAX_RANK> extents_{1, 1, 1, 1, 1, 1};
  std::array<int64_t, LF_MAX_RANK> chosen_strides_{};
  std::array<int64_t, LF_MAX_RANK> strides_{};
  std::array<int, LF_MAX_RANK> logical_order_{};
  std::array<int32_t, 4> border_{};
};

}  // namespace lanefuzz
