// A case whose bug has been fixed.
//
// depthwise_conv type=qu8 input=2x1 channels=2 kernel=2x1 padding=same bias=false border=1,0,0,2
// input_zero_point=3 input_scale=0.1 output_min=auto output_max=200 data=extremes
// weight_data=1,2,3,255 then batch=2 input=3x1 buffers=reused

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input = {.h = 2, .w = 1},
        .channels = 2,
        .kernel = {.h = 2, .w = 1},
        .padding = kAutomatic,
        .bias = false,
        .border = {.top = 1, .left = 2},
        .input_zero_point = 3,
        .input_scale = 0.1F,
        .output_min = kAutoMin,
        .output_max = 200,
        .data = Data::extremes,
        .weight_data = Values({1, 2, 3, 255}),
    },
    {
        .type = Type::qu8,
        .batch = 2,
        .input = {.h = 3, .w = 1},
        .channels = 2,
        .kernel = {.h = 2, .w = 1},
        .padding = kAutomatic,
        .bias = false,
        .border = {.top = 1, .left = 2},
        .input_zero_point = 3,
        .input_scale = 0.1F,
        .output_min = kAutoMin,
        .output_max = 200,
        .buffers = Buffers::reused,
        .data = Data::extremes,
        .weight_data = Values({1, 2, 3, 255}),
    },
};

TEST(DepthwiseConvRegression, OnQu8DepthwiseConvC2Scalar) {
  ExpectPass("qu8-depthwise_conv-c2-scalar", "depthwise_conv", kSetups);
}

TEST(DepthwiseConvRegression, OnQu8DepthwiseConvC2GemmlowpScalar) {
  ExpectPass("qu8-depthwise_conv-c2-gemmlowp-scalar", "depthwise_conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
