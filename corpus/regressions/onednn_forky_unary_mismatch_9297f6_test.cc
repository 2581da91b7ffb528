// log-of-denormal: mismatch: 1 of 1 outputs wrong.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "unary function=log type=f32 input_data=5.877472e-39";

TEST(UnaryRegression, OnF32UnaryOnednnLogAvx2) {
  ExpectKnownBug("f32-unary-onednn-log-avx2", kCase);
}

}  // namespace
}  // namespace lanefuzz
