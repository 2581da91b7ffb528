// pool-1d-strides: bad_read: read byte 1 past the end of input (8 bytes); the slack allowed is 0.
//
// max_pool type=f32 channels=2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .channels = 2,
    },
};

TEST(MaxPoolRegression, OnF32MaxPoolGgml1dX64) {
  ExpectKnownBug("f32-max_pool-ggml-1d-x64", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
