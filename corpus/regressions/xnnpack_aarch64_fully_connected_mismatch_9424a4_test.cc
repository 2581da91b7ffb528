// shuffled-weight-stride: mismatch: 3 of 11 outputs wrong.
//
// fully_connected type=f32 output_channels=11 threads=2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .output_channels = 11,
        .threads = 2,
    },
};

TEST(FullyConnectedRegression, OnF32FullyConnectedXnnpackNeonM1) {
  ExpectKnownBug("f32-fully_connected-xnnpack-neon-m1", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
