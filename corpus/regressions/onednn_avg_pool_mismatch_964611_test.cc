// byte-average-saturation: mismatch: 11 of 48 outputs wrong.
//
// avg_pool type=qu8 input=1x6 channels=8 output_scale=0.00012207031

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input = {.h = 1, .w = 6},
        .channels = 8,
        .output_scale = 0.00012207031F,
    },
};

TEST(AvgPoolRegression, OnQu8AvgPoolOnednnAvx2) {
  ExpectKnownBug("qu8-avg_pool-onednn-avx2", "avg_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
