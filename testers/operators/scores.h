// What `softmax` and `attention` share: a mask on their scores, and sinks beside them.
#pragma once

#include "testers/operators/common.h"

namespace lanefuzz {

enum class Mask : int32_t { none, causal, arbitrary };

namespace fields {

inline constexpr std::string_view kMaskNames[] = {"none", "causal", "arbitrary"};
// Bit 0 is the batch, and bit 1 the head.
inline constexpr std::string_view kMaskVariesNames[] = {"no", "by_batch", "by_head", "by_both"};

constexpr Field ScoreScale(float initial, std::string_view help, std::string_view keyword = "") {
  return Real({"scale", 108, 12}, initial, 0x1p-10F, 16, help, Field::kReal, keyword);
}

// clang-format off
inline constexpr FieldOf<Mask> kMask =
    Choice({"mask", 109, 12}, kMaskNames, "added to the scores; -inf hides a key");
inline constexpr FieldOf<int32_t>
    kMaskType = FormatOf("mask", {"mask_type", 110}),
    kMaskVaries = Choice({"mask_varies", 111, 12}, kMaskVariesNames,
                         "whether each batch or head has an arbitrary mask of its own"),
    kHasSinks = Flag({"sinks", 113, 12}, "each head has one more score, which has no value")
                    .With(Field::kOptIn),
    kMaskStride = StrideOf("mask", {"mask_stride", 115, 39},
                           "elements from one row of the mask to the next");
inline constexpr FieldOf<float> kMaxBias =
    Real({"max_bias", 112, 12}, 0, 0.5F, 16, "ALiBi: the last head's mask is scaled by 2^-max_bias",
         Field::kReal, "none").With(Field::kOptIn);
// clang-format on

}  // namespace fields

namespace operators {

Operand MaskOperand();
Operand SinksOperand();

// All of the fields above but `scale` and `mask`.
FieldList MaskFields();
std::vector<Trait> MaskTraits();

// `mask_operand` is its position among the operands.
void ConstrainMask(size_t mask_operand, Settings& s, const Rules& rules);

// Rank 0 if the set-up has none.
Shape MaskShape(const Settings& s, int64_t batch, int64_t heads, int64_t queries, int64_t keys);
Shape SinksShape(const Settings& s, int64_t heads);

}  // namespace operators
}  // namespace lanefuzz
