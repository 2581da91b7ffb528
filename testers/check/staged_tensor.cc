#include "testers/check/staged_tensor.h"

#include <algorithm>
#include <cstring>

#include "testers/check/arguments.h"
#include "testers/check/poison.h"
#include "testers/tensor/copy.h"

namespace lanefuzz {

void StagedTensor::Describe(const TensorDescriptor& descriptor, const Operand& declared,
                            const reference::Operand& operand) {
  descriptor_ = descriptor;
  channel_scales_ = operand.channel_scales;
  view_ = Named(descriptor_.View(nullptr), declared, operand);
}

void StagedTensor::PlaceIn(Buffer& buffer) {
  buffer_ = &buffer;
  view_.data = buffer.data + descriptor_.Offset();
}

void StagedTensor::Place(size_t alignment, size_t slack, Pattern pattern, bool reuse) {
  if (descriptor_.rank() == 0) return;
  Arena& arena = Arena::Get();
  const BufferSpec spec{view_.name, static_cast<size_t>(descriptor_.TotalSize()),
                        std::max(alignment, AlignmentOf(descriptor_.format())), slack, pattern};
  Buffer* const old = std::exchange(shared_, false) ? nullptr : buffer_;
  if (old != nullptr && !reuse) Arena::Retire(*old);
  PlaceIn(old != nullptr && reuse ? arena.Reuse(*old, spec) : arena.Allocate(spec));

  const std::span scales = channel_scales_;
  if (scales.empty()) return;
  const Buffer& copy = arena.Allocate({"channel scales", scales.size_bytes(), sizeof(float), slack,
                                       InputPattern(reference::kF32, false, arena.placement())});
  view_.channel_scales = static_cast<float*>(std::memcpy(copy.data, scales.data(), copy.size));
}

void StagedTensor::Share(const StagedTensor& input) {
  if (buffer_ != nullptr && !shared_) Arena::Retire(*buffer_);
  shared_ = true;
  PlaceIn(*input.buffer_);
}

void StagedTensor::Write(std::span<const std::byte> packed) {
  if (descriptor_.rank() == 0 || shared_) return;
  if (packed.size() != buffer_->size) buffer_->pattern.Fill(buffer_->data, buffer_->end());
  if (packed.empty()) return copy_.clear();
  Scatter(packed.data(), view_);
  copy_.assign(buffer_->data, buffer_->end());
}

std::optional<Verdict> StagedTensor::CheckUnchanged(std::span<const std::byte> packed,
                                                    bool writes_borders) {
  if (descriptor_.rank() == 0 || copy_.empty() ||
      std::memcmp(copy_.data(), buffer_->data, copy_.size()) == 0)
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

void StagedTensor::TakeOutput(const Region& slice, std::vector<double>& values) {
  if (descriptor_.rank() == 0) return values.clear();
  lf_tensor part = view_;
  if (const auto [axis, range] = slice; range != Range{}) {
    part.data = static_cast<std::byte*>(part.data) + range.begin * part.stride[axis];
    part.shape[axis] = range.end - range.begin;
  }
  const Format& format = descriptor_.format().stored();
  copy_.resize(DenseBytes(part));
  values.resize(copy_.size() / format.bytes);
  Gather(part, copy_.data());
  format.unpack(copy_.data(), values);
  if (copy_.size() == buffer_->size) return;
  // A dense array starts on a word, and a pattern repeats with the element.
  buffer_->pattern.Fill(copy_.data(), copy_.data() + copy_.size());
  Scatter(copy_.data(), part);
}

void StagedTensor::RefillWithinBorders() {
  const lf_tensor whole = descriptor_.BorderedView(buffer_->data);
  std::vector<std::byte> dense(DenseBytes(whole));
  buffer_->pattern.Fill(dense.data(), dense.data() + dense.size());
  Scatter(dense.data(), whole);
}

std::optional<Verdict> StagedTensor::CheckGaps(bool writes_borders) {
  if (descriptor_.rank() == 0 || copy_.size() == buffer_->size) return std::nullopt;
  if (writes_borders) RefillWithinBorders();
  const std::byte* change = buffer_->pattern.FindChange(buffer_->data, buffer_->end());
  if (change == nullptr) return std::nullopt;
  return Failed(Kind::kBadWrite, {buffer_->name, Side::kGap},
                {change - buffer_->data, buffer_->end() - buffer_->data});
}

}  // namespace lanefuzz
