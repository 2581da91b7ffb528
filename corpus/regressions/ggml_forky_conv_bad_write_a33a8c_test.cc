// direct-f16-image: bad_write: wrote byte 1 past the end of intermediate (2 bytes); the slack allowed is 0.
//
// conv type=f16

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::f16,
    },
};

TEST(ConvRegression, OnF16ConvGgmlDirectX64) {
  ExpectKnownBug("f16-conv-ggml-direct-x64", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
