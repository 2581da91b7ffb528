// depthwise_conv in NCHW, vectorised along x.
//
// Each input plane is first staged in the scratch: widened to lanes, surrounded by its
// padding, and with every row split into one phase per step of the horizontal stride, where phase p
// holds columns p, p + stride, and so on. The inputs of neighbouring outputs are then neighbours
// under every tap, whatever the stride, dilation and padding.
#ifndef LANEFUZZ_KERNELS_DRIVERS_PLANAR_H_
#define LANEFUZZ_KERNELS_DRIVERS_PLANAR_H_

#include <cstddef>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

// Rows of one plane, `stride` bytes apart.
struct Rows {
  std::byte* data;
  size_t stride;
};

struct PlanarMicrokernel {
  size_t row_tile, lanes, lane_bytes;
  lf_packing packing;  // of one channel
  // Widens every `step`th of `width` elements in each row. Up to `lanes` lanes after the last of
  // them are overwritten with padding.
  void (*stage)(size_t height, size_t width, size_t step, Rows input, Rows staged,
                const lf_numerics* numerics);
  // Output (y, x) reads lane x from `offsets[tap]` bytes into row y of `staged`, in whole vectors.
  void (*convolve)(size_t height, size_t width, size_t taps, const size_t* offsets, Rows staged,
                   const void* weights, Rows output, const lf_numerics* numerics);
};

void DrivePlanar(const PlanarMicrokernel* microkernel, lf_kernel* kernel);

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_PLANAR_H_
