#ifndef LANEFUZZ_KERNELS_DRIVERS_STAGING_H_
#define LANEFUZZ_KERNELS_DRIVERS_STAGING_H_

#include "kernels/drivers/driver.h"
#include "kernels/drivers/views.h"

namespace lanefuzz::drivers {

// Brings a piece of a row to consecutive floats and back, whatever its type and stride. A row that
// is so already is not copied.
class Staging {
 public:
  // Few enough elements to stay in the first cache.
  static constexpr size_t kPiece = 256;

  Staging(const Conversions& conversions, size_t element_bytes)
      : conversions_(conversions), bytes_(element_bytes) {}

  bool IsDirect(size_t stride) const { return conversions_.widen == nullptr && stride == bytes_; }

  const float* Load(size_t count, const std::byte* from, size_t stride, float* buffer) {
    if (IsDirect(stride)) return reinterpret_cast<const float*>(from);
    const bool widens = conversions_.widen != nullptr;
    if (stride != bytes_)
      CopyStrided(bytes_, count, from, stride, widens ? narrow_ : Untyped(buffer), bytes_);
    if (widens) conversions_.widen(count, stride != bytes_ ? narrow_ : from, buffer);
    return buffer;
  }

  void Store(size_t count, const float* from, std::byte* to, size_t stride) {
    if (conversions_.narrow == nullptr) return CopyStrided(bytes_, count, from, bytes_, to, stride);
    conversions_.narrow(count, from, stride != bytes_ ? narrow_ : to);
    if (stride != bytes_) CopyStrided(bytes_, count, narrow_, bytes_, to, stride);
  }

 private:
  static void* Untyped(float* buffer) { return buffer; }

  const Conversions& conversions_;
  const size_t bytes_;
  alignas(float) std::byte narrow_[kPiece * 2];
};

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_STAGING_H_
