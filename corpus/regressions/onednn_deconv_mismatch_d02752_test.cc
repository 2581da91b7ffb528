// deconv-empty-rows: mismatch: 1 of 4 outputs wrong.
//
// deconv type=qu8 input=2x1 stride=3x1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
        .input = {.h = 2, .w = 1},
        .stride = {.h = 3, .w = 1},
    },
};

TEST(DeconvRegression, OnQu8DeconvOnednnAvx2) {
  ExpectKnownBug("qu8-deconv-onednn-avx2", "deconv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
