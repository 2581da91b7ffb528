// eltwise-six-axes: bad_write: wrote byte 1 past the end of output (20 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "unary function=abs type=f32 shape=2x1x1x1x1x2 input_batch_stride=3 output_batch_stride=3";

TEST(UnaryRegression, OnF32UnaryOnednnAbsAvx2) {
  ExpectKnownBug("f32-unary-onednn-abs-avx2", kCase);
}

}  // namespace
}  // namespace lanefuzz
