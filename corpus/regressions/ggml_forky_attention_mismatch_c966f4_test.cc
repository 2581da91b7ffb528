// attention-f16-sums: mismatch: 1 of 1 outputs wrong.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "attention type=f32 key_type=f16 value_type=f16 keys=2 query_data=1 key_data=1,0 "
    "value_data=0,1";

TEST(AttentionRegression, OnF32AttentionGgmlF16F32accX64) {
  ExpectKnownBug("f32-attention-ggml-f16-f32acc-x64", kCase);
}

}  // namespace
}  // namespace lanefuzz
