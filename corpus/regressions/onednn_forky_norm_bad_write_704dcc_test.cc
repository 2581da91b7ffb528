// group-norm-two-axes: bad_write: wrote byte 1 past the end of output (8 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "norm function=group type=f32 shape=1x2";

TEST(NormRegression, OnF32NormOnednnGroupAvx2) {
  ExpectKnownBug("f32-norm-onednn-group-avx2", kCase);
}

}  // namespace
}  // namespace lanefuzz
