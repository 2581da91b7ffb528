// mxfp4-tiny-scale: mismatch: 17 of 17 outputs wrong.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] = "convert type=f32 output_type=mxfp4 shape=32 data=tiny seed=6";

TEST(ConvertRegression, OnMxfp4ConvertGgmlX64) { ExpectKnownBug("mxfp4-convert-ggml-x64", kCase); }

}  // namespace
}  // namespace lanefuzz
