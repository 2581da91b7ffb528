// softmax-sum-wraps: mismatch: 514 of 514 outputs wrong.
//
// softmax type=qu8 channels=514 input_scale=2.3841858e-07 data=extremes

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .channels = 514,
        .input_scale = 2.3841858e-07F,
        .data = Data::extremes,
    },
};

TEST(SoftmaxRegression, OnQu8SoftmaxXnnpackAvx2) {
  ExpectKnownBug("qu8-softmax-xnnpack-avx2", "softmax", kSetups);
}

}  // namespace
}  // namespace lanefuzz
