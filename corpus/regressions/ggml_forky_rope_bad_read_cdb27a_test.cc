// rope-factors-of-whole-head: bad_read: read byte 1 past the end of factors (4 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] = "rope type=f32 head_size=4 rotary_dim=2 frequency_factors=true";

TEST(RopeRegression, OnF32RopeGgmlX64) { ExpectKnownBug("f32-rope-ggml-x64", kCase); }

}  // namespace
}  // namespace lanefuzz
