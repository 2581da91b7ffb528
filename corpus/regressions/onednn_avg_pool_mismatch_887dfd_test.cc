// byte-average-overflow: mismatch: 3 of 16 outputs wrong, each with a result near or past the range of int32.
//
// avg_pool type=qs8 channels=16 input_scale=16 output_scale=4.7683716e-07

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .channels = 16,
        .input_scale = 16,
        .output_scale = 4.7683716e-07F,
    },
};

TEST(AvgPoolRegression, OnQs8AvgPoolOnednnSse41) {
  ExpectKnownBug("qs8-avg_pool-onednn-sse41", "avg_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
