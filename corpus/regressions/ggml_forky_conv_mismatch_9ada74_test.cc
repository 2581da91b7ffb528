// im2col-row-stride: mismatch: 1 of 2 outputs wrong.
//
// conv type=f32 input=2x1 layout=nchw input_stride=2

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .input = {.h = 2, .w = 1},
        .layout = Layout::nchw,
        .input_stride = 2,
    },
};

TEST(ConvRegression, OnF32ConvGgmlIm2colX64) {
  ExpectKnownBug("f32-conv-ggml-im2col-x64", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
