// Bugs of ggml that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// iq4-nl-odd-block: leaves the last block out.
TEST(Catalogue, Iq4NlOddBlock) {
  ExpectKnownBug("iq4_nl-fully_connected-ggml-riscv64_v-rvv128",
                 "fully_connected type=f32 weight_type=iq4_nl input_channels=32");
}

// rvv-agnostic-lanes: wrong values from 512 bits on, where unused lanes are not kept.
TEST(Catalogue, RvvAgnosticLanes) {
  ExpectKnownBug("q6_k-fully_connected-ggml-riscv64_v-rvv512",
                 "fully_connected type=f32 weight_type=q6_k input_channels=256");
}

// rvv-iq2-s-scales: wrong values, at 1,024 bits.
TEST(Catalogue, RvvIq2SScales) {
  ExpectKnownBug("iq2_s-fully_connected-ggml-riscv64_v-rvv1024",
                 "fully_connected type=f32 weight_type=iq2_s input_channels=256");
}

// rvv-iq3-xxs-slide: wrong values, at 1,024 bits.
TEST(Catalogue, RvvIq3XxsSlide) {
  ExpectKnownBug("iq3_xxs-fully_connected-ggml-riscv64_v-rvv1024",
                 "fully_connected type=f32 weight_type=iq3_xxs input_channels=256");
}

// rvv-q4-k-sum: wrong values, from 256 bits on.
TEST(Catalogue, RvvQ4KSum) {
  ExpectKnownBug(
      "q4_k-fully_connected-ggml-riscv64_v-rvv256",
      "fully_connected type=f32 weight_type=q4_k input_channels=256 data=extremes seed=3");
}

}  // namespace
}  // namespace lanefuzz
