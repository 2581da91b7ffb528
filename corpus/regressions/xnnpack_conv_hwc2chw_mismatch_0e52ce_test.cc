// stem-pixel-stride: mismatch: 1 of 1 outputs wrong.
//
// conv_hwc2chw type=f32 input=1x2 input_channels=3 kernel=3x3 stride=2x2 padding=1,1,1,1
// input_stride=4

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 1, .w = 2},
        .input_channels = 3,
        .kernel = {.h = 3, .w = 3},
        .stride = {.h = 2, .w = 2},
        .padding = {.top = 1, .right = 1, .bottom = 1, .left = 1},
        .input_stride = 4,
    },
};

TEST(ConvHwc2chwRegression, OnF32ConvHwc2chwXnnpack3x3s2c3Avx2) {
  ExpectKnownBug("f32-conv_hwc2chw-xnnpack-3x3s2c3-avx2", "conv_hwc2chw", kSetups);
}

}  // namespace
}  // namespace lanefuzz
