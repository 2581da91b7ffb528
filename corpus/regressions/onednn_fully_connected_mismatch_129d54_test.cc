// gemv-saturation: mismatch: 1 of 2 outputs wrong.
//
// fully_connected type=qs8 batch=2 input_channels=2 input_data=125,96,0,0 weight_data=32,8

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .batch = 2,
        .input_channels = 2,
        .input_data = Values({125, 96, 0, 0}),
        .weight_data = Values({32, 8}),
    },
};

TEST(FullyConnectedRegression, OnQs8FullyConnectedOnednnAvx512) {
  ExpectKnownBug("qs8-fully_connected-onednn-avx512", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
