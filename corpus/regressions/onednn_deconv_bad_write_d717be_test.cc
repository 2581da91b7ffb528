// deconv-scratchpad-gaps: bad_write: wrote byte 1 past the end of scratchpad (136 bytes); the slack allowed is 0.
//
// deconv type=f32 input=1x2 output_stride=18

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 1, .w = 2},
        .output_stride = 18,
    },
};

TEST(DeconvRegression, OnF32DeconvOnednnAvx2) {
  ExpectKnownBug("f32-deconv-onednn-avx2", "deconv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
