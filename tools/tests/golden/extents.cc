// A case whose bug has been fixed.
//
// add type=f32 shape=2x1x3 shape2=3 in_place=input

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .shape = {2, 1, 3},
        .shape2 = {3},
        .in_place = InPlace::input,
    },
};

TEST(AddRegression, OnF32AddC1Scalar) {
  ExpectPass("f32-add-c1-scalar", "add", kSetups);
}

}  // namespace
}  // namespace lanefuzz
