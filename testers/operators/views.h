// Tensors of any rank that are views of other memory, with gaps and with their axes in any order.
#pragma once

#include "testers/operators/extents.h"

namespace lanefuzz {

namespace fields {

double ResolveOrder(const Field& field, int slot, const Facts& facts);

constexpr Field OrderOf(std::string_view operand, Name name) {
  Field field = AxisList(name, "its axes from the outermost in memory", "row_major");
  field.operand_name = operand;
  return Resolved(field.With(Field::kOptIn).With(Field::kRare), ResolveOrder);
}

// clang-format off
inline constexpr FieldOf<int32_t>
    kInput2Stride = StrideOf("input2", {"input2_stride", 100, 36}, "elements from one row to the next"),
    kInput2BatchStride = StrideOf("input2", {"input2_batch_stride", 101, 38},
                                  "elements from one slice of the outermost axis to the next",
                                  Field::kBatchStride);
inline constexpr FieldOf<Axes>
    kInputOrder = OrderOf("input", {"input_order", 102, 35}),
    kInput2Order = OrderOf("input2", {"input2_order", kFirstOwnTag + 100, 35});
// clang-format on

}  // namespace fields

namespace operators {

// `shape`, which may be empty, the order of the input, and the strides of input and output.
FieldList ViewFields();
// The order and strides of a second input.
FieldList SecondViewFields();

// The axes that a valid list names, each from 0.
std::vector<int> Listed(const Axes& axes, int rank);

// The list names axes that there are, each once.
void RequireAxes(const FieldOf<Axes>& field, int rank, Settings& s, const Rules& rules);
// And it names all of them, or none. With blocks, the last axis stays last.
void RequirePermutation(const FieldOf<Axes>& field, int rank, bool has_blocks, Settings& s,
                        const Rules& rules);

AxisOrder MemoryOrder(const Axes& order, int rank);

// WithChannels, and the traits of views.
Operator OnViews(Operator op);

}  // namespace operators
}  // namespace lanefuzz
