// planar-average-rounds: mismatch: 1 of 1 outputs wrong.
//
// avg_pool type=qu8 input=1x2 kernel=1x2 layout=nchw input_scale=0.03125 output_scale=0.00390625
// input_data=131,128

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input = {.h = 1, .w = 2},
        .kernel = {.h = 1, .w = 2},
        .layout = Layout::nchw,
        .input_scale = 0.03125F,
        .output_scale = 0.00390625F,
        .input_data = Values({131, 128}),
    },
};

TEST(AvgPoolRegression, OnQu8AvgPoolAclNeon) {
  ExpectKnownBug("qu8-avg_pool-acl-neon", "avg_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
