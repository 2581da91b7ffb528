#include "testers/tensor/descriptor.h"

#include <algorithm>

namespace lanefuzz {
namespace {

// Each stretch is a mapping, of which a process has only so many. So it costs a gap's worth.
constexpr int64_t kLeastSparseSize = 1 << 24, kLeastSparseGap = 1 << 16;

}  // namespace

TensorDescriptor::TensorDescriptor(const reference::Format& format,
                                   std::span<const int64_t> extents)
    : format_(&format), rank_(static_cast<int>(extents.size())) {
  for (int axis = 0; axis < rank_; ++axis) {
    extents_.at(axis) = extents[axis];
    logical_order_[axis] = rank_ - 1 - axis;
  }
  if (format.block > 1) extents_[0] /= format.block;
  UpdateStrides();
}

TensorDescriptor& TensorDescriptor::SetBorder(lf_sides border) {
  border_ = {border.top, border.right, border.bottom, border.left};
  return UpdateStrides();
}

TensorDescriptor& TensorDescriptor::SetAutoBorder() {
  constexpr int32_t kMargin = 4;
  constexpr int32_t kWidestStep = 32;  // elements that one iteration of a kernel may read
  const int32_t x = rank_ >= 1 ? kMargin : 0;
  const int32_t y = rank_ >= 2 ? kMargin : 0;
  return SetBorder({y, x > 0 ? x + kWidestStep : 0, y, x});
}

TensorDescriptor& TensorDescriptor::SetStride(int axis, int64_t bytes) {
  chosen_strides_.at(axis) = bytes;
  return UpdateStrides();
}

TensorDescriptor& TensorDescriptor::SetLogicalOrder(const std::array<int, LF_MAX_RANK>& axes) {
  logical_order_ = axes;
  return *this;
}

TensorDescriptor& TensorDescriptor::UpdateStrides() {
  for (int axis = 0; axis < LF_MAX_RANK && rank_ > 0; ++axis) {
    strides_[axis] = std::max(chosen_strides_[axis], DenseStride(axis));
  }
  return *this;
}

int64_t TensorDescriptor::DenseStride(int axis) const {
  if (axis == 0) return static_cast<int64_t>(format_->bytes);
  const lf_sides b = border();
  const int64_t around = axis == 1 ? b.left + b.right : axis == 2 ? b.top + b.bottom : 0;
  // Far beyond any buffer. Saturating lets a case be measured, and refused, without overflow.
  constexpr int64_t kLargestStride = int64_t{1} << 36;
  return std::min((extents_[axis - 1] + around) * strides_[axis - 1], kLargestStride);
}

int64_t TensorDescriptor::Offset() const {
  return border().top * strides_[1] + border().left * strides_[0];
}

int64_t TensorDescriptor::TotalSize() const {
  if (std::ranges::count(extents_, 0) > 0) return 0;
  int64_t last = Offset() + border().bottom * strides_[1] + border().right * strides_[0];
  for (int axis = 0; axis < rank_; ++axis) last += (extents_[axis] - 1) * strides_[axis];
  return last + strides_[0];
}

int64_t TensorDescriptor::SpanOfAxes(int count) const {
  int64_t bytes = strides_[0];
  for (int axis = 0; axis < count; ++axis) bytes += (extents_[axis] - 1) * strides_[axis];
  return bytes;
}

// LF_MAX_RANK if there is none.
int TensorDescriptor::FirstSparseAxis() const {
  for (int axis = 1; axis < LF_MAX_RANK; ++axis) {
    if (extents_[axis] > 1 && strides_[axis] - SpanOfAxes(axis) >= kLeastSparseGap) return axis;
  }
  return LF_MAX_RANK;
}

std::vector<Stretch> TensorDescriptor::Stretches() const {
  if (TotalSize() < kLeastSparseSize) return {};
  const TensorDescriptor whole = WithinBorders();
  const int first = whole.FirstSparseAxis();
  if (first == LF_MAX_RANK) return {};
  std::vector<Stretch> stretches = {{0, whole.SpanOfAxes(first)}};
  for (int axis = first; axis < LF_MAX_RANK; ++axis) {
    const auto inner = std::ssize(stretches);
    for (int64_t i = inner; i < inner * whole.extents_[axis]; ++i) {
      const Stretch before = stretches[i - inner];
      stretches.push_back({before.begin + strides_[axis], before.end + strides_[axis]});
    }
  }
  return stretches;
}

double TensorDescriptor::Footprint() const {
  const int64_t size = TotalSize();
  if (size < kLeastSparseSize) return static_cast<double>(size);
  const TensorDescriptor whole = WithinBorders();
  const int first = whole.FirstSparseAxis();
  auto bytes = static_cast<double>(whole.SpanOfAxes(first) + kLeastSparseGap);
  for (int axis = first; axis < LF_MAX_RANK; ++axis) bytes *= whole.extents_[axis];
  return std::min<double>(bytes, size);
}

lf_tensor TensorDescriptor::View(std::byte* buffer) const {
  lf_tensor view{
      .struct_size = sizeof view,
      .element = format_->element,
      .data = buffer != nullptr ? buffer + Offset() : nullptr,
      .rank = static_cast<size_t>(rank_),
      .border = border(),
      .scale = 1,
      .format = format_->name.data(),
      .block_elements = static_cast<size_t>(format_->block),
      .block_bytes = format_->bytes,
  };
  for (int axis = 0; axis < rank_; ++axis) {
    view.shape[axis] =
        extents_[logical_order_[axis]] * (logical_order_[axis] == 0 ? format_->block : 1);
    view.stride[axis] = strides_[logical_order_[axis]];
  }
  return view;
}

TensorDescriptor TensorDescriptor::WithinBorders() const {
  TensorDescriptor whole = *this;
  whole.extents_[0] += border().left + border().right;
  whole.extents_[1] += border().top + border().bottom;
  whole.border_ = {};
  return whole;
}

lf_tensor TensorDescriptor::BorderedView(std::byte* buffer) const {
  return WithinBorders().View(buffer);
}

}  // namespace lanefuzz
