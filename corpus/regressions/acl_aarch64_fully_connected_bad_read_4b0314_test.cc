// dot-product-tail: bad_read: read byte 1 past the end of input (1 bytes); the slack allowed is 0.
//
// fully_connected type=qs8 output_channels=4

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .output_channels = 4,
    },
};

TEST(FullyConnectedRegression, OnQs8FullyConnectedAclNeondot) {
  ExpectKnownBug("qs8-fully_connected-acl-neondot", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
