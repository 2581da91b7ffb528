// depthwise-left-padding: bad_read: read byte 1 past the end of input (32 bytes); the slack allowed is 0.
//
// depthwise_conv type=f32 input=2x1 padding=0,0,0,1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 2, .w = 1},
        .padding = {.left = 1},
    },
};

TEST(DepthwiseConvRegression, OnF32DepthwiseConvAclNeon) {
  ExpectKnownBug("f32-depthwise_conv-acl-neon", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
