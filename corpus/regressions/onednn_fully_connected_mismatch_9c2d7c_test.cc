// matmul-lost-status: mismatch: 16 of 16 outputs wrong, each as it was before the call.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "fully_connected type=qs8 batch=16 input_batch_stride=2147483647 input_zero_point=1";

TEST(FullyConnectedRegression, OnQs8FullyConnectedOnednnMatmulSse41) {
  ExpectKnownBug("qs8-fully_connected-onednn-matmul-sse41", kCase);
}

}  // namespace
}  // namespace lanefuzz
