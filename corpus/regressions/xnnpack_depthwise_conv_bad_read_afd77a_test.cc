// planar-5x5s2-tail: bad_read: read byte 17 past the end of input (8 bytes); the slack allowed is 16.
//
// depthwise_conv type=f32 input=2x1 kernel=5x5 stride=2x2 padding=1,2,2,2 layout=nchw

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 2, .w = 1},
        .kernel = {.h = 5, .w = 5},
        .stride = {.h = 2, .w = 2},
        .padding = {.top = 1, .right = 2, .bottom = 2, .left = 2},
        .layout = Layout::nchw,
    },
};

TEST(DepthwiseConvRegression, OnF32DepthwiseConvXnnpackNchw5x5s2Avx2) {
  ExpectKnownBug("f32-depthwise_conv-xnnpack-nchw-5x5s2-avx2", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
