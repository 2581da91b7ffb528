// deconv-adjusted-width: mismatch: 1 of 3 outputs wrong.
//
// deconv type=qc8 kernel=1x2 stride=1x2 adjustment=0x1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qc8,
        .kernel = {.h = 1, .w = 2},
        .stride = {.h = 1, .w = 2},
        .adjustment = {.h = 0, .w = 1},
    },
};

TEST(DeconvRegression, OnQc8DeconvOnednnAvx512) {
  ExpectKnownBug("qc8-deconv-onednn-avx512", "deconv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
