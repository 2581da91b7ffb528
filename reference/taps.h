// The walk of a sliding window over an image.
#pragma once

#include <cstdint>

#include "reference/operands.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {

// Calls visit(window, pixel, tap) for each tap of each window that falls on a pixel of `image`
// and not on padding. `windows` has a pixel per window. All three are row-major indices.
template <typename Visit>
void ForEachTap(const lf_params& p, const Shape& windows, const Shape& image, Visit visit) {
  Vectorized([=] {
    int64_t window = 0;
    for (int64_t n = 0; n < windows[0]; ++n) {
      for (int64_t wy = 0; wy < windows[1]; ++wy) {
        for (int64_t wx = 0; wx < windows[2]; ++wx, ++window) {
          for (int64_t ky = 0; ky < p.kernel.height; ++ky) {
            const int64_t y = wy * p.stride.height + ky * p.dilation.height - p.padding.top;
            if (y < 0 || y >= image[1]) continue;
            for (int64_t kx = 0; kx < p.kernel.width; ++kx) {
              const int64_t x = wx * p.stride.width + kx * p.dilation.width - p.padding.left;
              if (x < 0 || x >= image[2]) continue;
              visit(window, (n * image[1] + y) * image[2] + x, ky * p.kernel.width + kx);
            }
          }
        }
      }
    }
  });
}

inline int64_t TapCount(const lf_params& p) { return int64_t{p.kernel.height} * p.kernel.width; }

}  // namespace lanefuzz::reference
