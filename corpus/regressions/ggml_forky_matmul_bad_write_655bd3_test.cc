// amx-batches: bad_write: wrote byte 257 past the end of output (256 bytes); the slack allowed is 0.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] = "matmul type=f32 weight_type=q4_0 shape=2x1x32 shape2=32x32 order2=nk";

TEST(MatmulRegression, OnQ40MatmulGgmlAmxSapphirerapids) {
  ExpectKnownBug("q4_0-matmul-ggml-amx-sapphirerapids", kCase);
}

}  // namespace
}  // namespace lanefuzz
