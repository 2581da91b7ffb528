// One tensor of a case, laid out in guarded memory for one kernel.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "testers/check/arena.h"
#include "testers/check/problem.h"

namespace lanefuzz {

class StagedTensor {
 public:
  // Forgets the buffer, which the arena has taken back.
  void Clear() { buffer_ = nullptr; }

  // Gives the tensor its layout. Its view has no data until it is placed.
  void Describe(TensorDescriptor descriptor);
  // Finds it a buffer: that of the set-up before if `reuse`, or else a new one, retiring the old.
  void Place(const char* name, size_t alignment, size_t slack, Pattern pattern, bool reuse);
  // Takes the place of an input that the operator overwrites.
  void Share(const StagedTensor& input);

  // Fills the buffer with its pattern, and then the elements with `packed`, unless that is empty.
  void Write(std::span<const std::byte> packed);
  // A failure if any byte has changed since Write; those of the borders may be exempt.
  std::optional<Verdict> CheckUnchanged(std::span<const std::byte> packed, bool writes_borders);

  // Moves the elements of `rows` of every image (all, if there are no rows) into `values`, and
  // leaves the pattern in their place.
  void TakeOutput(Range rows, std::vector<float>& values);
  // After TakeOutput: a failure if anything but those elements was written.
  std::optional<Verdict> CheckGaps(bool writes_borders);

  // Null if the case has no such tensor.
  const lf_tensor* view() const { return descriptor_.rank() > 0 ? &view_ : nullptr; }

 private:
  void RefillWithinBorders();

  TensorDescriptor descriptor_;
  lf_tensor view_{};
  Buffer* buffer_ = nullptr;
  bool shared_ = false;
  std::vector<std::byte> copy_;
};

}  // namespace lanefuzz
