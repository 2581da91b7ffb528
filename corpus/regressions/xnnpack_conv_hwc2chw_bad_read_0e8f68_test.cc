// stem-channels: bad_read: read byte 97 past the end of XNNPACK's own buffer (160 bytes); the slack allowed is 0.
//
// conv_hwc2chw type=f32 kernel=3x3 stride=2x2 padding=1,1,1,1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .kernel = {.h = 3, .w = 3},
        .stride = {.h = 2, .w = 2},
        .padding = {.top = 1, .right = 1, .bottom = 1, .left = 1},
    },
};

TEST(ConvHwc2chwRegression, OnF32ConvHwc2chwXnnpack3x3s2Avx2) {
  ExpectKnownBug("f32-conv_hwc2chw-xnnpack-3x3s2-avx2", "conv_hwc2chw", kSetups);
}

}  // namespace
}  // namespace lanefuzz
