// matmul-single-row-weights: bad_read: read byte 1 past the end of weights (20 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "matmul type=f32 shape=2x1 shape2=2x1x2 weight_batch_stride=3";

TEST(MatmulRegression, OnF32MatmulOnednnAvx2) {
  ExpectKnownBug("f32-matmul-onednn-avx2", kCase);
}

}  // namespace
}  // namespace lanefuzz
