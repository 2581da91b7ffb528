// im2col-far-stride: bad_read: read 2147483648 bytes before the start of input (2147483652 bytes); no slack is allowed
// there.
//
// conv type=f32 batch=2 layout=nchw input_stride=536870912

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

const std::vector<Setup> kSetups = {
    {
        .batch = 2,
        .layout = Layout::nchw,
        .input_stride = 536870912,
    },
};

TEST(ConvRegression, OnF32ConvGgmlIm2colX64) {
  ExpectKnownBug("f32-conv-ggml-im2col-x64", "conv", kSetups);
}

}  // namespace
}  // namespace lanefuzz
