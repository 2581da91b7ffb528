// small-direct-output: mismatch: 1 of 9 outputs wrong.
//
// conv type=f32 padding=0,0,0,8 layout=nchw

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .padding = {.left = 8},
        .layout = Layout::nchw,
    },
};

TEST(ConvRegression, OnF32ConvAclDirect1x1Neon) {
  ExpectKnownBug("f32-conv-acl-direct-1x1-neon", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
