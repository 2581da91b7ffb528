// row-sums-tail: bad_read: read byte 1 past the end of input (1 bytes); the slack allowed is 0.
//
// fully_connected type=qu8

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qu8,
    },
};

TEST(FullyConnectedRegression, OnQu8FullyConnectedAclNeon) {
  ExpectKnownBug("qu8-fully_connected-acl-neon", "fully_connected", kSetups);
}

}  // namespace
}  // namespace lanefuzz
