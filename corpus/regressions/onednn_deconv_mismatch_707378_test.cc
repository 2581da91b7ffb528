// five-pixel-1x1: mismatch: 317 of 325 outputs wrong.
//
// deconv type=qs8 input=1x5 output_channels=65

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .input = {.h = 1, .w = 5},
        .output_channels = 65,
    },
};

TEST(DeconvRegression, OnQs8DeconvOnednnAvx512) {
  ExpectKnownBug("qs8-deconv-onednn-avx512", "deconv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
