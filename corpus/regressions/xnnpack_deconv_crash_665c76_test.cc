// deconv-small-output: crash: Segmentation fault in run.
//
// deconv type=f32 kernel=3x1 stride=3x1 padding=0,0,2,0

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .kernel = {.h = 3, .w = 1},
        .stride = {.h = 3, .w = 1},
        .padding = {.bottom = 2},
    },
};

TEST(DeconvRegression, OnF32DeconvXnnpackAvx2) {
  ExpectKnownBug("f32-deconv-xnnpack-avx2", "deconv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
