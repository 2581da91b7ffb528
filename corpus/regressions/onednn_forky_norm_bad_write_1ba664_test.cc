// layer-norm-strides: bad_write: wrote byte 4 of output (12 bytes), which is in a gap, a border or a row outside its
// range.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "norm function=layer type=f32 shape=1x2x1 output_stride=2";

TEST(NormRegression, OnF32NormOnednnLayerAvx2) {
  ExpectKnownBug("f32-norm-onednn-layer-avx2", kCase);
}

}  // namespace
}  // namespace lanefuzz
