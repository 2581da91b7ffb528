// deconv-deep-tail: bad_read: read byte 1 past the end of output (8 bytes); the slack allowed is 0.
//
// deconv type=f32 input_channels=513 kernel=1x2 bias=false

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input_channels = 513,
        .kernel = {.h = 1, .w = 2},
        .bias = false,
    },
};

TEST(DeconvRegression, OnF32DeconvOnednnAvx512) {
  ExpectKnownBug("f32-deconv-onednn-avx512", "deconv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
