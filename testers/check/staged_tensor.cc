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

void StagedTensor::Place(BufferSpec spec, bool reuse) {
  if (descriptor_.rank() == 0) return;
  Arena& arena = Arena::Get();
  spec.name = view_.name;
  spec.size = descriptor_.TotalSize();
  spec.alignment = std::max(spec.alignment, AlignmentOf(descriptor_.format()));
  spec.stretches = descriptor_.Stretches();
  Buffer* const old = std::exchange(shared_, false) ? nullptr : buffer_;
  if (old != nullptr && !reuse) Arena::Retire(*old);
  PlaceIn(old != nullptr && reuse ? arena.Reuse(*old, spec) : arena.Allocate(spec));

  const std::span scales = channel_scales_;
  if (scales.empty()) return;
  const Buffer& copy =
      arena.Allocate({"channel scales", scales.size_bytes(), sizeof(float), spec.slack,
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
  if (packed.size() != buffer_->size) buffer_->FillWithPattern();
  copy_.clear();
  if (packed.empty()) return;
  Scatter(packed.data(), view_);
  buffer_->ForEachPart([&](auto* begin, auto* end) { copy_.insert(copy_.end(), begin, end); });
}

const std::byte* StagedTensor::FindChangeSinceWrite() const {
  const std::byte *before = copy_.data(), *change = nullptr;
  buffer_->ForEachPart([&](const std::byte* begin, const std::byte* end) {
    if (change == nullptr && std::memcmp(begin, before, end - begin) != 0)
      change = std::mismatch(begin, end, before).first;
    before += end - begin;
  });
  return change;
}

std::optional<Verdict> StagedTensor::CheckUnchanged(std::span<const std::byte> packed,
                                                    bool writes_borders) {
  if (descriptor_.rank() == 0 || copy_.empty() || FindChangeSinceWrite() == nullptr)
    return std::nullopt;
  if (writes_borders) {
    std::vector<std::byte> elements(packed.size());
    Gather(view_, elements.data());
    RefillWithinBorders();
    Scatter(elements.data(), view_);
  }
  const std::byte* change = FindChangeSinceWrite();
  if (change == nullptr) return std::nullopt;
  return Failed(Kind::kBadWrite, {buffer_->name, Side::kReadOnly},
                {change - buffer_->data, buffer_->end() - buffer_->data});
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
  const std::byte* change = buffer_->FindChange();
  if (change == nullptr) return std::nullopt;
  return Failed(Kind::kBadWrite, {buffer_->name, Side::kGap},
                {change - buffer_->data, buffer_->end() - buffer_->data});
}

}  // namespace lanefuzz
