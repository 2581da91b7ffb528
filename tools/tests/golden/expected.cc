// crash: called exit in run.
//
// max_pool type=f32 channels=5

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .channels = 5,
    },
};

TEST(MaxPoolRegression, OnExit) {
  ExpectKnownBug("exit", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
