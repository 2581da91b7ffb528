// repacked-row-stride: mismatch: 24 of 32 outputs wrong.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "fully_connected type=f32 weight_type=q4_0 input=1x4 input_channels=32 output_channels=8 "
    "input_stride=33";

TEST(FullyConnectedRegression, OnQ40FullyConnectedGgmlRepackedHaswell) {
  ExpectKnownBug("q4_0-fully_connected-ggml-repacked-haswell", kCase);
}

}  // namespace
}  // namespace lanefuzz
