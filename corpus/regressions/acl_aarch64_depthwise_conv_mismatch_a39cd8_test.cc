// depthwise-one-row: mismatch: 1 of 2 outputs wrong.
//
// depthwise_conv type=qu8 input=1x2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input = {.h = 1, .w = 2},
    },
};

TEST(DepthwiseConvRegression, OnQu8DepthwiseConvAclNeon) {
  ExpectKnownBug("qu8-depthwise_conv-acl-neon", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
