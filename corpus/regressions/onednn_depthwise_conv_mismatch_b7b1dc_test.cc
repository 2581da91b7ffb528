// depthwise-zero-point: mismatch: 51 of 51 outputs wrong.
//
// depthwise_conv type=qs8 input=1x3 channels=17 input_zero_point=-1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .input = {.h = 1, .w = 3},
        .channels = 17,
        .input_zero_point = -1,
    },
};

TEST(DepthwiseConvRegression, OnQs8DepthwiseConvOnednnAvx2) {
  ExpectKnownBug("qs8-depthwise_conv-onednn-avx2", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
