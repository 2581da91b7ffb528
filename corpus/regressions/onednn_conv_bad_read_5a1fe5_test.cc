// strided-1x1-tail: bad_read: read byte 1 past the end of input (2 bytes); the slack allowed is 0.
//
// conv type=qs8 input=1x2 stride=1x2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .type = Type::qs8,
        .input = {.h = 1, .w = 2},
        .stride = {.h = 1, .w = 2},
    },
};

TEST(ConvRegression, OnQs8ConvOnednnAvx2) {
  ExpectKnownBug("qs8-conv-onednn-avx2", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
