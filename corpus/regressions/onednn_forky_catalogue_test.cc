// Bugs of oneDNN that docs/bugs.md describes. Each test fails once its bug is fixed.

#include "testers/gtest/regression.h"

namespace lanefuzz {
namespace {

// matmul-one-column: writes in gaps.
TEST(Catalogue, MatmulOneColumn) {
  ExpectKnownBug("qs8-fully_connected-onednn-matmul-avx2",
                 "fully_connected type=qs8 batch=2 output_stride=2");
}

// bytes-in-nchw: wrong values.
TEST(Catalogue, BytesInNchw) {
  ExpectKnownBug("qu8-conv-onednn-avx512", "conv type=qu8 input=1x2 output_channels=2 layout=nchw");
}

// block-in-right-padding: crashes.
TEST(Catalogue, BlockInRightPadding) {
  ExpectKnownBug("f32-conv-onednn-avx2", "conv type=f32 padding=0,1,0,0 threads=2");
}

// one-channel-compensation: reads past the weights; wrong values.
TEST(Catalogue, OneChannelCompensation) {
  ExpectKnownBug("qs8-conv-onednn-avx512",
                 "conv type=qs8 input=1x2 output_channels=65 kernel=1x2 input_zero_point=1");
}

// one-column-rows: wrong values.
TEST(Catalogue, OneColumnRows) {
  ExpectKnownBug("f32-conv-onednn-avx512",
                 "conv type=f32 input=9x4 kernel=2x4 stride=1x3 threads=2");
}

// tail-in-left-padding: reads past the input.
TEST(Catalogue, TailInLeftPadding) {
  ExpectKnownBug("qu8-conv-onednn-sse41", "conv type=qu8 padding=0,0,0,4 input_stride=2 threads=2");
}

// one-filter-order: wrong values.
TEST(Catalogue, OneFilterOrder) {
  ExpectKnownBug("f32-conv-onednn-avx512",
                 "conv type=f32 batch=2 input=4x7 input_channels=2 kernel=4x7");
}

// padding-compensation: wrong values.
TEST(Catalogue, PaddingCompensation) {
  ExpectKnownBug("qs8-conv-onednn-avx512", "conv type=qs8 kernel=1x2 dilation=1x2 padding=1,1,0,1");
}

// one-row-padding: wrong values; reads past the output.
TEST(Catalogue, OneRowPadding) {
  ExpectKnownBug("qc8-depthwise_conv-onednn-avx512vnni",
                 "depthwise_conv type=qc8 channels=16 padding=0,0,1,0");
}

// matmul-far-rows: reads outside the input or the weights.
TEST(Catalogue, MatmulFarRows) {
  ExpectKnownBug("f32-matmul-onednn-avx512",
                 "matmul type=f32 shape=1x1 shape2=1x8 order2=nk weight_stride=76695845");
}

// matmul-far-weights: the primitive cannot be created, after its descriptor was.
TEST(Catalogue, MatmulFarWeights) {
  ExpectKnownBug("f32-matmul-onednn-avx2",
                 "matmul type=f32 shape=2x1 shape2=1x65 weight_stride=35791391");
}

// odd-channel-pairs: one pixel's NaN or infinity spoils its neighbour's output.
TEST(Catalogue, OddChannelPairs) {
  ExpectKnownBug("bf16-conv-onednn-avx512bf16", "conv type=bf16 input=1x2 input_data=1:-inf");
}

// wide-window-hang: hangs while the primitive is created.
TEST(Catalogue, WideWindowHang) {
  ExpectKnownBug(
      "qc8-depthwise_conv-onednn-avx512vnni",
      "depthwise_conv type=qc8 input=1x38 kernel=1x14 padding=0,4,0,0 input_zero_point=-1");
}

// strided-deconv-images: wrong values.
TEST(Catalogue, StridedDeconvImages) {
  ExpectKnownBug("qs8-deconv-onednn-avx512",
                 "deconv type=qs8 batch=2 kernel=1x2 stride=1x2 input_batch_stride=2");
}

// gelu-doubles-first: infinity, for an argument above 1.7·10³⁸.
TEST(Catalogue, GeluDoublesFirst) {
  ExpectKnownBug("f32-unary-onednn-gelu-avx512",
                 "unary function=gelu type=f32 shape=1x4 input_data=0,0,0,3.3895314e+38");
}

}  // namespace
}  // namespace lanefuzz
