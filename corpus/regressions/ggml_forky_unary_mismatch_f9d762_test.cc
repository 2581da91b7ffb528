// gelu-quick-overflow: mismatch: 1 of 1 outputs wrong.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "unary function=gelu_quick type=f32 input_data=-65536";

TEST(UnaryRegression, OnF32UnaryGgmlGeluQuickX64) {
  ExpectKnownBug("f32-unary-ggml-gelu_quick-x64", kCase);
}

}  // namespace
}  // namespace lanefuzz
