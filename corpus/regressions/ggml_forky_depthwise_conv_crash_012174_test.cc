// depthwise-one-column: crash: Aborted in run.
//
// depthwise_conv type=f32 input=2x1 channels=2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 2, .w = 1},
        .channels = 2,
    },
};

TEST(DepthwiseConvRegression, OnF32DepthwiseConvGgmlDirectX64) {
  ExpectKnownBug("f32-depthwise_conv-ggml-direct-x64", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
