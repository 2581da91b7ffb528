// All that lanefuzz knows about one operator.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/operands.h"
#include "testers/case/case.h"
#include "testers/case/operand.h"
#include "testers/case/random.h"
#include "testers/case/rules.h"
#include "testers/case/term.h"

namespace lanefuzz {

using reference::Shape;

// A tensor's axes from the outermost in memory to the innermost. All 0 is row-major.
using AxisOrder = std::array<uint8_t, LF_MAX_RANK>;

// The part of a tensor whose coordinate on one axis is in a range.
struct Region {
  int axis = 0;
  Range range;
};

// What follows from the fields of one set-up.
struct Geometry {
  std::array<Shape, kMaxOperands> shapes;  // by operand; rank 0 where the case lacks it
  std::array<AxisOrder, kMaxOperands> orders{};
  int64_t work_per_output = 1;  // multiply-adds or comparisons
  // Of the first output: the part that is written, and the input whose memory it takes.
  Region written;
  std::optional<size_t> overwritten;
  // Its type, clamps, threads and fields are filled in later.
  lf_params params = {
      .kernel = {1, 1}, .stride = {1, 1}, .dilation = {1, 1}, .groups = 1, .depth_multiplier = 1};
};

// A tensor's elements, seen in this shape, with its axes in this order.
struct Permuted {
  Shape shape;
  AxisOrder order{};
};

// An operand's automatic scale is this, times a mantissa from the seed.
inline constexpr float kAutoScale = 0x1p-5F;

// What `auto` stands for in the quantization fields.
struct AutoQuantization {
  float input_scale = kAutoScale;              // times a mantissa from the seed
  float output_scale = 0;                      // 0: fitted to the results
  int32_t output_zero_point = kAutoZeroPoint;  // the middle of the type
};

// A trigger of the faults that kernels really have. It guides the search, and is named in reports.
struct Trait {
  std::string name, predicate;
};

struct Operator {
  std::string_view name;
  std::vector<Type> types;        // in their own order
  std::vector<Operand> operands;  // the outputs last
  // Complete adds those that every operator has. Of two rows with one name the first counts.
  std::vector<Field> fields;
  // The operator's own rules; those of formats, strides, quantization, clamps and data are shared.
  std::function<void(Settings&, const Rules&)> constrain = [](Settings&, const Rules&) {};
  // Called only on a set-up that meets `constrain`.
  std::function<Geometry(const Settings&)> geometry;
  reference::Reference reference;

  // A maximum can swallow a NaN, so memory that it must not use is filled with large values.
  bool takes_maximum = false;
  bool takes_minimum = false;  // and with very negative ones too
  AutoQuantization (*auto_quantization)(const Settings&) = [](const Settings&) {
    return AutoQuantization{};
  };
  // A term or a trait is left out if it speaks of a field that the operator lacks.
  std::vector<DerivedTerm> derived;
  std::vector<Trait> traits;
  // Each moves a case to where a change of one field seldom leads, such as a fast path.
  std::vector<void (*)(Case&, Random&)> mutations;
  // Gives a set-up the sizes of a layer of some well-known model. May be null.
  void (*take_layer)(const Operator&, Settings&, Random&) = nullptr;
  // Each gives a set-up's mirror image, to learn whether a failure needs one side.
  std::vector<void (*)(Settings&)> symmetries;
  // Its fuzzed cases may cost this many times as much as others, where no small one is enough.
  int budget = 1;
  // The least set-up that libraries take, from which the tiles are swept.
  Settings plainest;
  // How PyTorch and ONNX store an operand of this shape. Null if they store all as we do.
  Permuted (*in_pytorch)(const Settings&, const Geometry&, size_t operand, const Shape&) = nullptr;
  // Its inputs were stored before there was a marker; see bytes.h.
  bool predates_marker = false;
  // What the plug-in that declared it said. Empty for a built-in one.
  std::string declaration;

  // Filled in by Complete.
  std::vector<Term> terms;
  size_t first_output = 0;
  std::array<const Field*, 256> by_tag{};  // null for a tag that is spare

  // Null if the operator has no such field.
  const Field* FindField(std::string_view field_name) const {
    const auto found = std::ranges::find(fields, field_name, &Field::name);
    return found != fields.end() ? &*found : nullptr;
  }
  const Operand& output() const { return operands[first_output]; }
};

// Adds what every operator has, and links its fields, operands and terms. It may then be moved, but
// not copied. Throws BadInput if it has more slots than there are tags.
void Complete(Operator& op);

// Text that lives as long as the process, with a NUL after it.
std::string_view Intern(std::string text);

}  // namespace lanefuzz
