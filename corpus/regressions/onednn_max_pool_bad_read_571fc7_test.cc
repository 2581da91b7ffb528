// byte-pooling-tail: bad_read: read 16 bytes before the start of input (32 bytes); no slack is allowed there.
//
// max_pool type=s8 batch=2 input=1x2 channels=8

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::s8,
        .batch = 2,
        .input = {.h = 1, .w = 2},
        .channels = 8,
    },
};

TEST(MaxPoolRegression, OnS8MaxPoolOnednnAvx2) {
  ExpectKnownBug("s8-max_pool-onednn-avx2", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
