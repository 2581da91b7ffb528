// A case whose bug has been fixed.
//
// conv_hwc2chw type=f32 input=8x8 input_channels=3 kernel=3x3 stride=2x2 padding=1,1,1,1
// row_range=1,3 output_max=0.75 input_data=0:nan,1:-inf,2:-0,3:1e-40,4:3.4e+38

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 8, .w = 8},
        .input_channels = 3,
        .kernel = {.h = 3, .w = 3},
        .stride = {.h = 2, .w = 2},
        .padding = {.top = 1, .right = 1, .bottom = 1, .left = 1},
        .row_range = {.begin = 1, .end = 3},
        .output_max = 0.75F,
        .input_data = {
          {0, kNan}, {1, -kInf}, {2, -0.0F}, {3, 1e-40F}, {4, 3.4e+38F},
      },
    },
};

TEST(ConvHwc2chwRegression, OnF32ConvHwc2chw2x4Scalar) {
  ExpectPass("f32-conv_hwc2chw-2x4-scalar", "conv_hwc2chw", kSetups);
}

}  // namespace
}  // namespace lanefuzz
