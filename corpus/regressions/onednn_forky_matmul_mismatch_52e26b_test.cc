// matmul-batch-strides: mismatch: 2 of 4 outputs wrong.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "matmul type=f32 shape=2x1x1x2x1 shape2=1x1 order=mbk";

TEST(MatmulRegression, OnF32MatmulOnednnAvx2) {
  ExpectKnownBug("f32-matmul-onednn-avx2", kCase);
}

}  // namespace
}  // namespace lanefuzz
