// deconv-stale-adjustment: mismatch: 1 of 2 outputs wrong.
//
// deconv type=f16 stride=2x1 then adjustment=1x0

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::f16,
        .stride = {.h = 2, .w = 1},
    },
    {
        .type = Type::f16,
        .stride = {.h = 2, .w = 1},
        .adjustment = {.h = 1, .w = 0},
    },
};

TEST(DeconvRegression, OnF16DeconvXnnpackAvx2) {
  ExpectKnownBug("f16-deconv-xnnpack-avx2", "deconv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
