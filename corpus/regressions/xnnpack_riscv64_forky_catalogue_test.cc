// Bugs of XNNPACK that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// rvv-rounding-range: stops at ±2³¹.
TEST(Catalogue, RvvRoundingRange) {
  ExpectKnownBug("f32-unary-xnnpack-floor-rvv128",
                 "unary function=floor type=f32 input_data=4294967296");
}

// gelu-unfused: a little outside the library's own tolerance, below −5.
TEST(Catalogue, GeluUnfused) {
  ExpectKnownBug("f32-unary-xnnpack-gelu-rvv128", "unary function=gelu type=f32");
}

}  // namespace
}  // namespace lanefuzz
