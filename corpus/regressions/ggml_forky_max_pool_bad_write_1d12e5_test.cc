// pool-2d-strides: bad_write: wrote byte 1 past the end of output (8 bytes); the slack allowed is 0.
//
// max_pool type=f32 input=1x2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 1, .w = 2},
    },
};

TEST(MaxPoolRegression, OnF32MaxPoolGgmlX64) {
  ExpectKnownBug("f32-max_pool-ggml-x64", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
