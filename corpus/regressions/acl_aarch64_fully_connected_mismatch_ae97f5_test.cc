// vanishing-multiplier: mismatch: 1 of 1 outputs wrong, as if every result were zero.
//
// fully_connected type=qs8 bias_data=8388608

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .bias_data = Values({8388608}),
    },
};

TEST(FullyConnectedRegression, OnQs8FullyConnectedAclNeon) {
  ExpectKnownBug("qs8-fully_connected-acl-neon", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
