// matmul-unit-batch-axis: bad_write: wrote byte 617 past the end of output (88 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "matmul type=f32 shape=2x1x11x1 shape2=1x1 threads=2";

TEST(MatmulRegression, OnF32MatmulOnednnAvx2) {
  ExpectKnownBug("f32-matmul-onednn-avx2", kCase);
}

}  // namespace
}  // namespace lanefuzz
