// signed-clamp: mismatch: 1 of 1 outputs wrong.
//
// fully_connected type=qs8 output_min=-1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .output_min = -1,
    },
};

TEST(FullyConnectedRegression, OnQs8FullyConnectedAclNeon) {
  ExpectKnownBug("qs8-fully_connected-acl-neon", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
