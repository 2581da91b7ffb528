// Bugs of ggml that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// sve-f16-scale-tail: wrong values, for head sizes that depend on the vector length.
TEST(Catalogue, SveF16ScaleTail) {
  ExpectKnownBug("f32-attention-ggml-f16-armv8.2_3-sve256",
                 "attention type=f32 key_type=f16 value_type=f16 keys=2 head_size=17");
}

// sve-q6-k-scales: reads past the weights, at 256 and 512 bits.
TEST(Catalogue, SveQ6KScales) {
  ExpectKnownBug(
      "q6_k-fully_connected-ggml-armv8.6_1-sve256",
      "fully_connected type=f32 batch=2 weight_type=q6_k input_channels=256 output_channels=2");
}

// sve-q4-k-quants: reads past the weights, at 512 bits.
TEST(Catalogue, SveQ4KQuants) {
  ExpectKnownBug(
      "q4_k-fully_connected-ggml-armv8.6_1-sve512",
      "fully_connected type=f32 batch=2 weight_type=q4_k input_channels=256 output_channels=2");
}

}  // namespace
}  // namespace lanefuzz
