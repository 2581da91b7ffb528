// product-pair-wraps: a convention. The contract has weights from -127 on, whose pairs fit.
//
// fully_connected type=qs8 input_channels=9 input_scale=0.043186024 weight_scale=0.04465852
// output_scale=2.8741724 input_data=-128,0,0,0,0,0,0,0,-128 weight_data=-127,0,0,0,0,0,0,0,-127
// bias_data=0

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .input_channels = 9,
        .input_scale = 0.043186024F,
        .weight_scale = 0.04465852F,
        .output_scale = 2.8741724F,
        .input_data = Values({-128, 0, 0, 0, 0, 0, 0, 0, -128}),
        .weight_data = Values({-127, 0, 0, 0, 0, 0, 0, 0, -127}),
        .bias_data = Values({0}),
    },
};

TEST(FullyConnectedRegression, OnQs8FullyConnectedAclNeon) {
  ExpectPass("qs8-fully_connected-acl-neon", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
