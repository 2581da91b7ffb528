// oneDNN's primitives as operators.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/adapters/onednn/translation.h"

namespace lanefuzz::onednn {

// A kernel, named FORMAT-OP-onednn[-SUFFIX]-ISA.
struct Row {
  const char* op;
  std::function<void(Translation&)> compute;  // one set-up, or throws Declined
  lf_type type = LF_TYPE_F32;
  std::string suffix;
  bool blocked = false;
  std::string domain;
  lf_contract contract{};  // but for its domain and its CPU
  std::string format;      // the type's name, unless this is set
};

// A tensor of any strides and order of axes, which may be empty.
inline const std::string kAnyView = "input_order <= 5 and empty <= 1";

// Only version 3 has these.
void AddFunctionRows(std::vector<Row>& rows);
void AddMoveRows(std::vector<Row>& rows);
void AddProductRows(std::vector<Row>& rows);

// Without VNNI, two products of a u8 and a weight are added in 16 bits, with saturation.
#if defined(__x86_64__)
inline constexpr bool kPairsSaturate = true;
#else
inline constexpr bool kPairsSaturate = false;
#endif
inline constexpr int kGreatestWeight = kPairsSaturate ? 63 : 127,
                     kLeastWeight = -kGreatestWeight - 1;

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
