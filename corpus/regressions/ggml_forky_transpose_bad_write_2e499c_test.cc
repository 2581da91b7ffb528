// copy-of-blocks: bad_write: wrote byte 1 past the end of output (36 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] = "transpose type=f32 input_type=q4_0 shape=2x32 axes=0,1 input_stride=2";

TEST(TransposeRegression, OnF32TransposeGgmlMergedX64) {
  ExpectKnownBug("f32-transpose-ggml-merged-x64", kCase);
}

}  // namespace
}  // namespace lanefuzz
