// planar-3x3s2-tail: bad_read: read byte 17 past the end of input (8 bytes); the slack allowed is 16.
//
// depthwise_conv type=f32 input=2x1 kernel=3x3 stride=2x2 padding=0,1,1,1 layout=nchw

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 2, .w = 1},
        .kernel = {.h = 3, .w = 3},
        .stride = {.h = 2, .w = 2},
        .padding = {.right = 1, .bottom = 1, .left = 1},
        .layout = Layout::nchw,
    },
};

TEST(DepthwiseConvRegression, OnF32DepthwiseConvXnnpackNchw3x3s2Avx2) {
  ExpectKnownBug("f32-depthwise_conv-xnnpack-nchw-3x3s2-avx2", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
