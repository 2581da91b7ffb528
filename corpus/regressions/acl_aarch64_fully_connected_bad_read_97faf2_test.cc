// bias-tail: bad_read: read byte 1 past the end of bias (4 bytes); the slack allowed is 0.
//
// fully_connected type=f32 batch=2 input_channels=4

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .batch = 2,
        .input_channels = 4,
    },
};

TEST(FullyConnectedRegression, OnF32FullyConnectedAclNeon) {
  ExpectKnownBug("f32-fully_connected-acl-neon", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
