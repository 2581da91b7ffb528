#include "testers/case/term.h"

#include <algorithm>
#include <cmath>

#include "reference/window.h"
#include "testers/case/facts.h"
#include "testers/case/fields.h"
#include "testers/case/layout.h"

namespace lanefuzz {
namespace {

bool Is(const Field& a, const Field& b) { return a.tag == b.tag; }

double SideOf(const auto& sides, int slot) {
  return std::array{sides.top, sides.right, sides.bottom, sides.left}[slot];
}

// A slot as the kernel sees it: automatic sides are resolved, and a stride with no gap is dense.
double ReadSlot(const Field& field, int slot, const Facts& f) {
  const double value = field.Get(f.setup, slot);
  if (field.syntax == Field::kSides && slot != kAutomaticSlot &&
      field.Get(f.setup, kAutomaticSlot) != 0) {
    return Is(field, fields::kPadding)
               ? SideOf(f.geometry.padding, slot)
               : SideOf(Describe(f.setup, f.geometry, kInput).border(), slot);
  }
  if (value != 0 && field.keyword == fields::kInputStride.keyword) {
    const bool of_input = Is(field, fields::kInputStride) || Is(field, fields::kInputBatchStride);
    const bool of_rows = Is(field, fields::kInputStride) || Is(field, fields::kOutputStride);
    const TensorDescriptor tensor = Describe(f.setup, f.geometry, of_input ? kInput : kOutput);
    const int axis = of_rows ? kRowAxis : kBatchAxis;
    return tensor.stride(axis) == tensor.DenseStride(axis) ? 0 : value;
  }
  return value;
}

double ReadLargestSlot(const Term& term, const Facts& f) {
  double largest = 0;
  for (int slot = 0; slot < term.field->NumberSlots(); ++slot)
    largest = std::max(largest, ReadSlot(*term.field, slot, f));
  return largest;
}

double ExtentFromEnd(const Facts& f, Role role, int from_end) {
  const Shape& shape = f.geometry.shapes[role];
  return from_end < shape.rank ? static_cast<double>(shape[shape.rank - 1 - from_end]) : 1;
}

template <Role role, int from_end>
double ReadExtent(const Term&, const Facts& f) {
  return ExtentFromEnd(f, role, from_end);
}

template <Role role>
double ReadSize(const Term&, const Facts& f) {
  return CountElements(f.geometry.shapes[role]);
}

double ReadRows(const Term&, const Facts& f) {
  return CountElements(f.geometry.shapes[kOutput]) / ExtentFromEnd(f, kOutput, 0);
}

// How far the window reaches past what `room` gives it, on the axis where that is most.
double Overhang(const Setup& s, int64_t room_h, int64_t room_w) {
  return static_cast<double>(std::max(reference::WindowSpan(s.kernel.h, s.dilation.h) - room_h,
                                      reference::WindowSpan(s.kernel.w, s.dilation.w) - room_w));
}

double ReadWindowExceedsInput(const Term&, const Facts& f) {
  return Overhang(f.setup, f.setup.input.h, f.setup.input.w) > 0 ? 1 : 0;
}

double ReadPaddingCoversWindow(const Term&, const Facts& f) {
  const Sides& p = f.geometry.padding;
  const bool covers = Overhang(f.setup, std::max(p.top, p.bottom), INT32_MAX) <= 0 ||
                      Overhang(f.setup, INT32_MAX, std::max(p.left, p.right)) <= 0;
  return covers ? 1 : 0;
}

double ReadStrideExceedsKernel(const Term&, const Facts& f) {
  return f.setup.stride.h > f.setup.kernel.h || f.setup.stride.w > f.setup.kernel.w ? 1 : 0;
}

// 1 if the input has more elements than in the set-up before, -1 if fewer.
double ReadGrowth(const Term&, const Facts& f) {
  if (f.index == 0) return 0;
  const double now = CountElements(f.geometry.shapes[kInput]);
  const double before = CountElements(f.op.geometry(f.previous).shapes[kInput]);
  return now > before ? 1 : now < before ? -1 : 0;
}

// 1 if the windows end before the input does, with pixels to spare.
double ReadInputLeftOver(const Term&, const Facts& f) {
  const Setup& s = f.setup;
  const Sides& p = f.geometry.padding;
  const auto last = [&](int from_end, int32_t stride) {
    return (static_cast<int64_t>(ExtentFromEnd(f, kOutput, from_end)) - 1) * stride;
  };
  const bool rows = Overhang(s, s.input.h + p.top - last(2, s.stride.h), INT32_MAX) < 0;
  return rows || Overhang(s, INT32_MAX, s.input.w + p.left - last(1, s.stride.w)) < 0 ? 1 : 0;
}

double ReadStrideExceedsOutput(const Term&, const Facts& f) {
  const Size& stride = f.setup.stride;
  return stride.h > ExtentFromEnd(f, kOutput, 2) || stride.w > ExtentFromEnd(f, kOutput, 1) ? 1 : 0;
}

// Of input_scale * weight_scale / output_scale, rounded down. An automatic operand's scale counts
// as its least, and an automatic output scale always gives a moderate multiplier.
double ReadMultiplierExponent(const Term&, const Facts& f) {
  const Setup& s = f.setup;
  if (s.output_scale == 0) return 0;
  const auto least = [](double scale) { return scale != 0 ? scale : kAutoScale; };
  const double weight = f.geometry.shapes[kWeights].rank > 0 ? least(s.weight_scale) : 1;
  return std::ilogb(least(s.input_scale) * weight / s.output_scale);
}

double ReadClamped(const Term&, const Facts& f) {
  return f.setup.output_min != -kInf || f.setup.output_max != kInf ? 1 : 0;
}

// 1 if an operand may hold an infinity or a NaN.
double ReadNonFinite(const Term&, const Facts& f) {
  const Setup& s = f.setup;
  for (const Elements* elements : {&s.input_data, &s.input2_data, &s.weight_data, &s.bias_data}) {
    if (std::any_of(elements->begin(), elements->end(),
                    [](const Element& e) { return !std::isfinite(e.value); }))
      return 1;
  }
  return s.data == Data::special ? 1 : 0;
}

void AddFieldTerms(const Field& field, std::vector<Term>& general, std::vector<Term>& specific) {
  const std::string name(field.name);
  if (field.syntax == Field::kElements) {
    general.push_back(
        {"spelled(" + name + ")",
         [](const Term& t, const Facts& f) { return t.field->IsDefault(f.setup) ? 0.0 : 1.0; },
         &field});
    return;
  }
  if (field.Slots() > 1) general.push_back({"max(" + name + ")", ReadLargestSlot, &field});
  if (field.Has(Field::kPerSetup)) {
    general.push_back({"changed(" + name + ")",
                       [](const Term& t, const Facts& f) {
                         return t.field->Equal(f.setup, f.previous) ? 0.0 : 1.0;
                       },
                       &field});
  }
  const bool is_count = field.Has(Field::kWork) && field.min == 1;
  for (int slot = 0; slot < field.Slots(); ++slot) {
    const bool whole = field.Slots() == 1;
    (whole ? general : specific)
        .push_back({whole ? name : name + "." + std::string(field.SlotName(slot)),
                    [](const Term& t, const Facts& f) { return ReadSlot(*t.field, t.slot, f); },
                    &field, slot, true, is_count});
  }
}

}  // namespace

std::vector<Term> MakeTerms(const Operator& op) {
  std::vector<Term> terms = {{"setup", [](const Term&, const Facts& f) { return f.index + 1.0; }}};
  std::vector<Term> specific;
  for (const Field& field : op.fields) AddFieldTerms(field, terms, specific);

  // A derived term exists if the operator has one of the fields that move it.
  const auto derive = [&](const char* name, decltype(Term::read) read,
                          std::initializer_list<std::string_view> movers, int slot, bool is_count) {
    for (const std::string_view mover : movers) {
      if (const Field* field = op.FindField(mover)) {
        terms.push_back(
            {name, read, field, field->syntax == Field::kSize ? slot : 0, false, is_count});
        return;
      }
    }
  };
  derive(
      "window",
      [](const Term&, const Facts& f) { return 1.0 * f.setup.kernel.h * f.setup.kernel.w; },
      {"kernel"}, 1, true);
  terms.insert(terms.end(), specific.begin(), specific.end());
  derive("input.c", ReadExtent<kInput, 0>, {"input_channels", "channels", "shape"}, 0, true);
  derive("output.c", ReadExtent<kOutput, 0>, {"output_channels", "channels", "shape"}, 0, true);
  derive("output.w", ReadExtent<kOutput, 1>, {"input"}, 1, true);
  derive("output.h", ReadExtent<kOutput, 2>, {"input"}, 0, true);
  derive("rows", ReadRows, {"input", "shape"}, 1, true);
  derive("input.size", ReadSize<kInput>, {"input", "shape"}, 1, false);
  derive("output.size", ReadSize<kOutput>, {"input", "shape"}, 1, false);
  derive("growth", ReadGrowth, {"input", "shape"}, 0, false);
  derive("window_exceeds_input", ReadWindowExceedsInput, {"kernel"}, 0, false);
  derive("padding_covers_window", ReadPaddingCoversWindow, {"padding"}, 0, false);
  derive("stride_exceeds_kernel", ReadStrideExceedsKernel, {"stride"}, 0, false);
  if (op.FindField("adjustment") == nullptr)
    derive("input_left_over", ReadInputLeftOver, {"stride"}, 0, false);
  derive("stride_exceeds_output", ReadStrideExceedsOutput, {"adjustment"}, 0, false);
  derive("multiplier_exponent", ReadMultiplierExponent, {"weight_scale", "output_scale"}, 0, false);
  derive("clamped", ReadClamped, {"output_min"}, 0, false);
  derive("non_finite", ReadNonFinite, {"data"}, 0, false);
  return terms;
}

const Term& FindTerm(const Operator& op, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Term& term : op.terms) {
    if (term.name == name) return term;
    names.emplace_back(term.name);
  }
  throw UnknownName(fmt::format("term of {}", op.name), name, names);
}

}  // namespace lanefuzz
