// amx-one-block: mismatch: 1024 of 1024 outputs wrong.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "fully_connected type=f32 weight_type=q4_0 input=1x32 input_channels=32 output_channels=32";

TEST(FullyConnectedRegression, OnQ40FullyConnectedGgmlAmxSapphirerapids) {
  ExpectKnownBug("q4_0-fully_connected-ggml-amx-sapphirerapids", kCase);
}

}  // namespace
}  // namespace lanefuzz
