// All that lanefuzz knows about one operator.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "reference/operands.h"
#include "testers/case/case.h"
#include "testers/case/field.h"
#include "testers/case/rules.h"
#include "testers/case/term.h"

namespace lanefuzz {

using reference::Shape;

// What follows from the fields of one set-up.
struct Geometry {
  std::array<Shape, kRoles> shapes;  // by Role; rank 0 where there is no such tensor
  Sides padding;                     // explicit
  bool planar_input = false;         // NCHW in memory
  bool planar_output = false;
  int64_t work_per_output = 1;  // multiply-adds or comparisons
};

// An operand's automatic scale is this, times a mantissa from the seed.
inline constexpr float kAutoScale = 0x1p-5F;

// What `auto` stands for in the quantization fields.
struct AutoQuantization {
  float input_scale = kAutoScale;              // times a mantissa from the seed
  float output_scale = 0;                      // 0: fitted to the results
  int32_t output_zero_point = kAutoZeroPoint;  // the middle of the type
};

struct Operator {
  std::string_view name;
  std::vector<Type> types;
  std::vector<Field> fields;
  // The operator's own rules; those of strides, quantization, clamps and data are shared. May be
  // null.
  void (*constrain)(Setup&, const Rules&);
  // Called only on a set-up that meets `constrain`.
  Geometry (*geometry)(const Setup&);
  const reference::Reference* reference;
  // A maximum can swallow a NaN, so memory that it must not use is filled with large values.
  bool takes_maximum = false;
  AutoQuantization (*auto_quantization)(const Setup&) = [](const Setup&) {
    return AutoQuantization{};
  };
  // Filled in from `fields` when the operator is registered.
  std::vector<Term> terms;

  // Null if the operator has no such field.
  const Field* FindField(std::string_view field_name) const {
    for (const Field& field : fields) {
      if (field.name == field_name) return &field;
    }
    return nullptr;
  }
};

}  // namespace lanefuzz
