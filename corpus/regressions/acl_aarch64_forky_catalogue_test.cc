// Bugs of Arm Compute Library that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// activation-output-padding: writes the output as if it had no padding.
TEST(Catalogue, ActivationOutputPadding) {
  ExpectKnownBug("f32-unary-acl-relu-neon",
                 "unary function=relu type=f32 shape=2x1 output_stride=2");
}

// signed-product-on-sme2: calls a null pointer, on a processor with SME2.
TEST(Catalogue, SignedProductOnSme2) { ExpectKnownBug("qs8-mul-acl-sme2", "mul type=qs8"); }

// broadcast-sum-scale: wrong values.
TEST(Catalogue, BroadcastSumScale) {
  ExpectKnownBug("qu8-add-acl-neon", "add type=qu8 shape2=16 input2_scale=1 data=exact");
}

// signed-softmax-difference: small values count as larger ones.
TEST(Catalogue, SignedSoftmaxDifference) {
  ExpectKnownBug("qs8-softmax-acl-neon", "softmax type=qs8 channels=16");
}

// deconv-dropped-axis: throws when it runs.
TEST(Catalogue, DeconvDroppedAxis) { ExpectKnownBug("f32-deconv-acl-neon", "deconv type=f32"); }

// deconv-wide-padding: wrong values.
TEST(Catalogue, DeconvWidePadding) {
  ExpectKnownBug("f32-deconv-acl-neon", "deconv type=f32 input=2x1 kernel=2x1 padding=2,0,0,0");
}

// pooling-empty-window: crashes.
TEST(Catalogue, PoolingEmptyWindow) {
  ExpectKnownBug("f32-max_pool-acl-neon", "max_pool type=f32 padding=0,0,1,0");
}

// fallback-one-row: wrong values.
TEST(Catalogue, FallbackOneRow) {
  ExpectKnownBug("f32-depthwise_conv-acl-neon",
                 "depthwise_conv type=f32 input=1x3 kernel=3x3 padding=1,0,1,0 layout=nchw");
}

// elementwise-overflow: an output at the wrong end of its range.
TEST(Catalogue, ElementwiseOverflow) {
  ExpectKnownBug("qu8-mul-acl-neon", "mul type=qu8 input_scale=4 output_scale=9.536743e-07 seed=6");
}

// sine-of-large: NaN, or infinity.
TEST(Catalogue, SineOfLarge) {
  ExpectKnownBug("f32-unary-acl-sin-neon", "unary function=sin type=f32 shape=1x4 data=extremes");
}

// fallback-dropped-axis: reads before the input.
TEST(Catalogue, FallbackDroppedAxis) {
  ExpectKnownBug("f32-avg_pool-acl-neon", "avg_pool type=f32 padding=1,0,0,0 layout=nchw");
}

}  // namespace
}  // namespace lanefuzz
