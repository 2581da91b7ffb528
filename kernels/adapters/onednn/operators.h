// Each function computes one set-up with a oneDNN primitive, or throws Declined.
#pragma once

#include "kernels/adapters/onednn/translation.h"

namespace lanefuzz::onednn {

// Without VNNI, two products of a u8 and a weight are added in 16 bits, with saturation.
inline constexpr int kLeastWeight = -64, kGreatestWeight = 63;

// The bias is added in f32: in version 3 after scaling, and so inexactly whatever its size. Up to
// this many output steps, that stays within the contract's extra error.
inline constexpr double kLargestInexactBias = kVersion3 ? 0x1p14 : 0x1p6;

void Conv(Translation& t);
void DepthwiseConv(Translation& t);
void Deconv(Translation& t);
void InnerProduct(Translation& t);
void Matmul(Translation& t);

void MaxPool(Translation& t);
void AvgPool(Translation& t);
void Add(Translation& t);
void Mul(Translation& t);
void Softmax(Translation& t);

}  // namespace lanefuzz::onednn
