// pooling-wide-stride: mismatch: 1 of 2 outputs wrong.
//
// max_pool type=u8 input=2x5 kernel=2x2 stride=1x3 layout=nchw

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::u8,
        .input = {.h = 2, .w = 5},
        .kernel = {.h = 2, .w = 2},
        .stride = {.h = 1, .w = 3},
        .layout = Layout::nchw,
    },
};

TEST(MaxPoolRegression, OnU8MaxPoolAclNeon) {
  ExpectKnownBug("u8-max_pool-acl-neon", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
