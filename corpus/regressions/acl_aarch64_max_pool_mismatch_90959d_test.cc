// pooling-starts-finite: a convention, which the contract allows.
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

TEST(MaxPoolRegression, OnF32MaxPoolAclNeon) {
  ExpectPass("f32-max_pool-acl-neon", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
