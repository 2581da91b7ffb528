// maximum-starts-finite: a convention, which the contract allows.
//
// max_pool type=f32 input_data=-inf

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input_data = Values({-kInf}),
    },
};

TEST(MaxPoolRegression, OnF32MaxPoolOnednnAvx2) {
  ExpectPass("f32-max_pool-onednn-avx2", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
