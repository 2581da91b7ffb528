// gemm-batch-stride: bad_write: wrote byte 4 of output (12 bytes), which is in a gap, a border or a row outside its
// range.
//
// conv type=f32 batch=2 output_batch_stride=2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .batch = 2,
        .output_batch_stride = 2,
    },
};

TEST(ConvRegression, OnF32ConvOnednnSse41) {
  ExpectKnownBug("f32-conv-onednn-sse41", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
