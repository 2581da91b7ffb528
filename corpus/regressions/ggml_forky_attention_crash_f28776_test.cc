// empty-batch: crash: Floating point exception in run.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] = "attention type=f32 batch=0";

TEST(AttentionRegression, OnF32AttentionGgmlF32X64) {
  ExpectKnownBug("f32-attention-ggml-f32-x64", kCase);
}

}  // namespace
}  // namespace lanefuzz
