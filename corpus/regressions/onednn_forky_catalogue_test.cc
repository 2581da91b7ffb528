// Bugs of oneDNN that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// matmul-one-column: writes in gaps.
TEST(Catalogue, MatmulOneColumn) {
  ExpectKnownBug("qs8-fully_connected-onednn-matmul-avx2",
                 "fully_connected type=qs8 batch=2 output_stride=2");
}

}  // namespace
}  // namespace lanefuzz
