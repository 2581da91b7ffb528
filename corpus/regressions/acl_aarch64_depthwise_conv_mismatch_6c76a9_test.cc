// unit-multiplier: mismatch: 1 of 1 outputs wrong, as if every result were zero.
//
// depthwise_conv type=qu8 input=3x3 kernel=3x3 input_scale=1 weight_scale=1 output_scale=1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input = {.h = 3, .w = 3},
        .kernel = {.h = 3, .w = 3},
        .input_scale = 1,
        .weight_scale = 1,
        .output_scale = 1,
    },
};

TEST(DepthwiseConvRegression, OnQu8DepthwiseConvAcl3x3Neon) {
  ExpectKnownBug("qu8-depthwise_conv-acl-3x3-neon", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
