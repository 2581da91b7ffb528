// One tensor of a case, laid out in guarded memory for one kernel.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "testers/check/arena.h"
#include "testers/check/problem.h"
#include "testers/tensor/descriptor.h"

namespace lanefuzz {

class StagedTensor {
 public:
  // Forgets the buffer, which the arena has taken back.
  void Clear() { buffer_ = nullptr; }

  // Gives the tensor its layout, of rank 0 if there is none. Its view has no data until it is
  // placed. It refers to `operand`.
  void Describe(const TensorDescriptor& descriptor, const Operand& declared,
                const reference::Operand& operand);
  // Finds it a buffer: that of the set-up before if `reuse`, or else a new one, retiring the old.
  // The name, the size and the stretches of `spec` are filled in here.
  void Place(BufferSpec spec, bool reuse);
  // Takes the place of an input that the operator overwrites.
  void Share(const StagedTensor& input);

  // Fills the buffer with its pattern, and then the elements with `packed`, unless that is empty.
  void Write(std::span<const std::byte> packed);
  // A failure if any byte has changed since Write; those of the borders may be exempt.
  std::optional<Verdict> CheckUnchanged(std::span<const std::byte> packed, bool writes_borders);

  // Moves the elements of `part` into `values`, and leaves the pattern in their place.
  void TakeOutput(const Region& part, std::vector<double>& values);
  // After TakeOutput: a failure if anything but those elements was written.
  std::optional<Verdict> CheckGaps(bool writes_borders);

  // Null if the case has no such tensor.
  const lf_tensor* view() const { return descriptor_.rank() > 0 ? &view_ : nullptr; }

 private:
  void PlaceIn(Buffer& buffer);
  void RefillWithinBorders();
  const std::byte* FindChangeSinceWrite() const;

  TensorDescriptor descriptor_;
  std::span<const float> channel_scales_;
  lf_tensor view_{};
  Buffer* buffer_ = nullptr;
  bool shared_ = false;
  std::vector<std::byte> copy_;
};

}  // namespace lanefuzz
