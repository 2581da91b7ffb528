#ifndef LANEFUZZ_KERNELS_DRIVERS_INDIRECTION_H_
#define LANEFUZZ_KERNELS_DRIVERS_INDIRECTION_H_

#include <cstddef>
#include <cstdint>

#include "kernels/drivers/driver.h"

namespace lanefuzz::drivers {

// A pointer to the input pixel under every tap of every window of one image. One table serves all
// images, groups and input buffers through an offset, and is rebuilt only for a new geometry.
class Indirection {
 public:
  // The zero buffer holds `channels` input elements whose bits are the low ones of `padding`.
  Indirection(const lf_call& call, size_t channels, uint32_t padding,
              Direction direction = Direction::kGather);

  // Makes the table fit the call's windows over NHWC images with these strides, such as `image`.
  void Update(const lf_call& call, const std::byte* image, size_t row_stride, size_t pixel_stride);

  bool LacksMemory() const;

  // The windows from output pixel (y, x) onwards, over the image that starts at `image`.
  lf_indirection Windows(const std::byte* image, size_t y, size_t x) const {
    return {.pointers = table_.data<const void*>() + y * row_step_ + x * pixel_step_,
            .step = pixel_step_,
            .zero = zero_,
            .offset = reinterpret_cast<uintptr_t>(image) - base_};
  }

 private:
  // What the table depends on and a set-up can change.
  struct Geometry {
    size_t height, width, row_stride, pixel_stride, output_height, output_width;
    int32_t top, left;
    bool operator==(const Geometry&) const = default;
  };

  Direction direction_;
  void* zero_;
  Buffer table_;
  Geometry geometry_ = {};
  uintptr_t base_ = 0;
  size_t row_step_ = 0;
  size_t pixel_step_ = 0;
};

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_INDIRECTION_H_
