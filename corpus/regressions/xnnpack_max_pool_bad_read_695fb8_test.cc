// dilated-pooling: bad_read: read byte 17 past the end of input (4 bytes); the slack allowed is 16.
//
// max_pool type=f32 kernel=2x1 dilation=2x1 padding=1,1,1,0

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .kernel = {.h = 2, .w = 1},
        .dilation = {.h = 2, .w = 1},
        .padding = {.top = 1, .right = 1, .bottom = 1},
    },
};

TEST(MaxPoolRegression, OnF32MaxPoolXnnpackAvx2) {
  ExpectKnownBug("f32-max_pool-xnnpack-avx2", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
