// pooling-dropped-axis: bad_read: read 16 bytes before the start of input (32 bytes); no slack is allowed there.
//
// max_pool type=f32 padding=0,0,0,1

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .padding = {.left = 1},
    },
};

TEST(MaxPoolRegression, OnF32MaxPoolAclNeon) {
  ExpectKnownBug("f32-max_pool-acl-neon", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
