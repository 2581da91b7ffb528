// left-padding-last-block: bad_write: wrote byte 1 past the end of output (333 bytes); the slack allowed is 0.
//
// depthwise_conv type=qc8 input=1x13 channels=9 padding=0,0,0,24 threads=2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qc8,
        .input = {.h = 1, .w = 13},
        .channels = 9,
        .padding = {.left = 24},
        .threads = 2,
    },
};

TEST(DepthwiseConvRegression, OnQc8DepthwiseConvOnednnSse41) {
  ExpectKnownBug("qc8-depthwise_conv-onednn-sse41", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
