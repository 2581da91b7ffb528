// average-offset-overflows: mismatch: 1 of 1 outputs wrong, each with a result near or past the range of int32.
//
// avg_pool type=qu8 input_scale=4 output_scale=1.1920929e-07 input_data=64

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input_scale = 4,
        .output_scale = 1.1920929e-07F,
        .input_data = Values({64}),
    },
};

TEST(AvgPoolRegression, OnQu8AvgPoolAclNeon) {
  ExpectKnownBug("qu8-avg_pool-acl-neon", "avg_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
