// negative-same-padding: mismatch: 1 of 1 outputs wrong.
//
// conv type=qu8 input=2x1 kernel=1x2 stride=2x1 padding=same

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input = {.h = 2, .w = 1},
        .kernel = {.h = 1, .w = 2},
        .stride = {.h = 2, .w = 1},
        .padding = kAutomatic,
    },
};

TEST(ConvRegression, OnQu8ConvXnnpackAvx2) {
  ExpectKnownBug("qu8-conv-xnnpack-avx2", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
