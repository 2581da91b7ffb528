// negative-same-pooling: mismatch: 1 of 1 outputs wrong.
//
// avg_pool type=f32 input=2x1 kernel=1x2 stride=2x1 padding=same

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 2, .w = 1},
        .kernel = {.h = 1, .w = 2},
        .stride = {.h = 2, .w = 1},
        .padding = kAutomatic,
    },
};

TEST(AvgPoolRegression, OnF32AvgPoolXnnpackAvx2) {
  ExpectKnownBug("f32-avg_pool-xnnpack-avx2", "avg_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
