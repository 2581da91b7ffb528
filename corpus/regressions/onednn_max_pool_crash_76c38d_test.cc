// sse41-pooling-clamp: crash: Segmentation fault in run.
//
// max_pool type=f32 output_min=0

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .output_min = 0,
    },
};

TEST(MaxPoolRegression, OnF32MaxPoolOnednnSse41) {
  ExpectKnownBug("f32-max_pool-onednn-sse41", "max_pool", kSetups);
}

}  // namespace
}  // namespace lanefuzz
