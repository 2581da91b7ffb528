// Bugs of oneDNN that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// sve-softmax-u8: no output is over 127.
TEST(Catalogue, SveSoftmaxU8) { ExpectKnownBug("qu8-softmax-onednn-sve128", "softmax type=qu8"); }

// silu-of-large: −6·10⁻⁵ and beyond, in place of 0.
TEST(Catalogue, SiluOfLarge) {
  ExpectKnownBug("f32-unary-onednn-silu-asimd",
                 "unary function=silu type=f32 input_data=-5.192297e+33");
}

// sve-post-ops-frame: overwrites the caller's d8 to d15.
TEST(Catalogue, SvePostOpsFrame) {
  ExpectKnownBug("qs8-conv-onednn-sve256", "conv type=qs8 padding=0,0,0,1");
}

// sve-256-at-512: reads and writes past a tensor; wrong values.
TEST(Catalogue, Sve256At512) {
  ExpectKnownBug("qu8-deconv-onednn-sve512", "deconv type=qu8 input=1x17 input_channels=2");
}

// steep-leaky-relu: wrong values, for a slope over 1.
TEST(Catalogue, SteepLeakyRelu) {
  ExpectKnownBug("f32-unary-onednn-leaky_relu-asimd", "unary function=leaky_relu type=f32 alpha=2");
}

// ambiguous-layout: wrong values.
TEST(Catalogue, AmbiguousLayout) {
  ExpectKnownBug("qu8-conv-onednn-asimd", "conv type=qu8 input=1x2 output_channels=2 layout=nchw");
}

// gelu-tanh-overflow: infinity for the largest numbers.
TEST(Catalogue, GeluTanhOverflow) {
  ExpectKnownBug("bf16-unary-onednn-gelu_tanh-sve128",
                 "unary function=gelu_tanh type=bf16 shape=1x1x4 data=special seed=6");
}

}  // namespace
}  // namespace lanefuzz
