// left-shift-wraps: mismatch: 1 of 1 outputs wrong, each with a result near or past the range of int32.
//
// fully_connected type=qs8 input_scale=1 weight_scale=16 output_scale=0.00012207031 input_data=-64
// weight_data=-64 bias_data=8192

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .input_scale = 1,
        .weight_scale = 16,
        .output_scale = 0.00012207031F,
        .input_data = Values({-64}),
        .weight_data = Values({-64}),
        .bias_data = Values({8192}),
    },
};

TEST(FullyConnectedRegression, OnQs8FullyConnectedAclNeon) {
  ExpectKnownBug("qs8-fully_connected-acl-neon", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
