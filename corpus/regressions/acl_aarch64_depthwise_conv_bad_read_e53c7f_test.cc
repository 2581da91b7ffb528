// depthwise-channel-tail: bad_read: read byte 1 past the end of input (9 bytes); the slack allowed is 0.
//
// depthwise_conv type=qu8 channels=9

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .channels = 9,
    },
};

TEST(DepthwiseConvRegression, OnQu8DepthwiseConvAclNeon) {
  ExpectKnownBug("qu8-depthwise_conv-acl-neon", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
