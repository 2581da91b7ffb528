// Bugs of XNNPACK that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// planar-f16-tail: reads up to 30 bytes past the input, where 16 are allowed.
TEST(Catalogue, PlanarF16Tail) {
  ExpectKnownBug("f16-conv-xnnpack-nchw-3x3s2-neondot",
                 "conv type=f16 input=1x4 kernel=3x3 stride=2x2 padding=1,1,1,1 layout=nchw");
}

}  // namespace
}  // namespace lanefuzz
