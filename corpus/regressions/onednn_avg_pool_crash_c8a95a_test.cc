// sse41-average-alignment: crash: Segmentation fault in run.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

constexpr char kCase[] =
    "avg_pool type=f32 channels=4 input_alignment=4";

TEST(AvgPoolRegression, OnF32AvgPoolOnednnSse41) {
  ExpectKnownBug("f32-avg_pool-onednn-sse41", kCase);
}

}  // namespace
}  // namespace lanefuzz
