#include "testers/check/staged_tensor.h"

#include <algorithm>
#include <cstring>

#include "testers/check/poison.h"
#include "testers/tensor/copy.h"
#include "testers/tensor/element.h"

namespace lanefuzz {
namespace {

size_t Count(const lf_tensor& tensor) {
  size_t count = 1;
  for (size_t axis = 0; axis < tensor.rank; ++axis) count *= tensor.shape[axis];
  return count;
}

}  // namespace

void StagedTensor::Describe(TensorDescriptor descriptor) {
  descriptor_ = std::move(descriptor);
  view_ = descriptor_.View(nullptr);
}

void StagedTensor::Place(const char* name, size_t alignment, size_t slack, Pattern pattern,
                         bool reuse) {
  if (descriptor_.rank() == 0) return;
  Arena& arena = Arena::Get();
  const BufferSpec spec{name, static_cast<size_t>(descriptor_.TotalSize()),
                        std::max(alignment, SizeOf(descriptor_.element())), slack, pattern};
  Buffer* const old = std::exchange(shared_, false) ? nullptr : buffer_;
  if (old != nullptr && !reuse) Arena::Retire(*old);
  buffer_ = old != nullptr && reuse ? &arena.Reuse(*old, spec) : &arena.Allocate(spec);
  view_ = descriptor_.View(buffer_->data);

  const std::span scales(descriptor_.quantization().channel_scales);
  if (scales.empty()) return;
  const Buffer& copy = arena.Allocate({"channel scales", scales.size_bytes(), sizeof(float), slack,
                                       InputPattern(LF_F32, false, arena.placement())});
  view_.channel_scales = static_cast<float*>(std::memcpy(copy.data, scales.data(), copy.size));
}

void StagedTensor::Share(const StagedTensor& input) {
  if (buffer_ != nullptr && !shared_) Arena::Retire(*buffer_);
  buffer_ = input.buffer_;
  shared_ = true;
  view_ = descriptor_.View(buffer_->data);
}

void StagedTensor::Write(std::span<const std::byte> packed) {
  if (descriptor_.rank() == 0 || shared_) return;
  if (packed.size() != buffer_->size) buffer_->pattern.Fill(buffer_->data, buffer_->end());
  if (packed.empty()) return;
  Scatter(packed.data(), view_);
  copy_.assign(buffer_->data, buffer_->end());
}

std::optional<Verdict> StagedTensor::CheckUnchanged(std::span<const std::byte> packed,
                                                    bool writes_borders) {
  if (descriptor_.rank() == 0 || std::memcmp(copy_.data(), buffer_->data, copy_.size()) == 0)
    return std::nullopt;
  if (writes_borders) {
    std::vector<std::byte> elements(packed.size());
    Gather(view_, elements.data());
    RefillWithinBorders();
    Scatter(elements.data(), view_);
    if (std::equal(copy_.begin(), copy_.end(), buffer_->data)) return std::nullopt;
  }
  const auto change = std::mismatch(copy_.begin(), copy_.end(), buffer_->data).first;
  return Failed(Kind::kBadWrite, {buffer_->name, Side::kReadOnly},
                {change - copy_.begin(), std::ssize(copy_)});
}

void StagedTensor::TakeOutput(Range rows, std::vector<float>& values) {
  lf_tensor part = view_;
  if (rows != Range{}) {
    part.data = static_cast<std::byte*>(part.data) + rows.begin * part.stride[1];
    part.shape[1] = rows.end - rows.begin;
  }
  values.resize(Count(part));
  copy_.resize(values.size() * SizeOf(part.element));
  Gather(part, copy_.data());
  Unpack(part.element, copy_.data(), values);
  if (copy_.size() == buffer_->size) return;
  // A dense array starts on a word, and a pattern repeats with the element.
  buffer_->pattern.Fill(copy_.data(), copy_.data() + copy_.size());
  Scatter(copy_.data(), part);
}

void StagedTensor::RefillWithinBorders() {
  const lf_tensor whole = descriptor_.BorderedView(buffer_->data);
  std::vector<std::byte> dense(Count(whole) * SizeOf(whole.element));
  buffer_->pattern.Fill(dense.data(), dense.data() + dense.size());
  Scatter(dense.data(), whole);
}

std::optional<Verdict> StagedTensor::CheckGaps(bool writes_borders) {
  if (copy_.size() == buffer_->size) return std::nullopt;
  if (writes_borders) RefillWithinBorders();
  const std::byte* change = buffer_->pattern.FindChange(buffer_->data, buffer_->end());
  if (change == nullptr) return std::nullopt;
  return Failed(Kind::kBadWrite, {"output", Side::kGap},
                {change - buffer_->data, buffer_->end() - buffer_->data});
}

}  // namespace lanefuzz
