// depthwise-one-pixel: mismatch: 2 of 4 outputs wrong.
//
// depthwise_conv type=f32 channels=2 kernel=1x2 padding=0,1,0,1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .channels = 2,
        .kernel = {.h = 1, .w = 2},
        .padding = {.right = 1, .left = 1},
    },
};

TEST(DepthwiseConvRegression, OnF32DepthwiseConvGgmlDirectX64) {
  ExpectKnownBug("f32-depthwise_conv-ggml-direct-x64", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
