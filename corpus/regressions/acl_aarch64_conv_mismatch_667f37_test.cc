// small-direct-stride: mismatch: 1 of 5 outputs wrong.
//
// conv type=f32 input=1x6 stride=1x2 padding=0,3,0,0 layout=nchw

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 1, .w = 6},
        .stride = {.h = 1, .w = 2},
        .padding = {.right = 3},
        .layout = Layout::nchw,
    },
};

TEST(ConvRegression, OnF32ConvAclDirect1x1Neon) {
  ExpectKnownBug("f32-conv-acl-direct-1x1-neon", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
