// rope-odd-head: bad_write: wrote byte 1 past the end of output (12 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] = "rope type=f32 head_size=3 rotary_dim=2";

TEST(RopeRegression, OnF32RopeGgmlX64) { ExpectKnownBug("f32-rope-ggml-x64", kCase); }

}  // namespace
}  // namespace lanefuzz
