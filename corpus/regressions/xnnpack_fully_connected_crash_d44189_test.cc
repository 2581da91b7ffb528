// tiny-multiplier: crash: Aborted in create.
//
// fully_connected type=qu8 input_scale=3.8146973e-06 weight_scale=3.0517578e-05 output_scale=1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input_scale = 3.8146973e-06F,
        .weight_scale = 3.0517578e-05F,
        .output_scale = 1,
    },
};

TEST(FullyConnectedRegression, OnQu8FullyConnectedXnnpackAvx2) {
  ExpectKnownBug("qu8-fully_connected-xnnpack-avx2", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
