#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "testers/onnx/translation.h"

namespace lanefuzz::onnx_vectors {
namespace {

// NumPy and PyTorch computed the results in f32, a function or two at a time.
constexpr lf_contract kNumpy = {.relative_error = 0x1p-21};

Examples Applying(const Vector& v, const std::string& function, const lf_contract& contract = {}) {
  Example example =
      FromLine(fmt::format("unary function={} shape={}", function, ShapeText(v.output.shape)),
               {v.inputs[0]}, v.output);
  example.contract = contract;
  return {example};
}

std::string LowerCased(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

Examples ExactFunction(const Vector& v) {
  return Applying(v, v.op_type == "Neg" ? "negate" : LowerCased(v.op_type), {.ties = LF_TIES_EVEN});
}

Examples SmoothFunction(const Vector& v) { return Applying(v, LowerCased(v.op_type), kNumpy); }

// Their formulas add 1 or 1/2 to a small number, or take it away, which leaves an absolute error.
Examples CancellingFunction(const Vector& v) {
  std::string function = LowerCased(v.op_type);
  if (function == "elu") function += fmt::format(" alpha={}", v.Number("alpha", 1));
  return Applying(v, function,
                  {.relative_error = kNumpy.relative_error, .absolute_error = 0x1p-22});
}

Examples LeakyRelu(const Vector& v) {
  return Applying(v, fmt::format("leaky_relu alpha={}", v.Number("alpha", 0.01)));
}

// Since opset 11, the bounds are inputs.
Examples Clip(const Vector& v) {
  std::string function = "clamp";
  for (const auto& [side, input] : {std::pair{"min", size_t{1}}, std::pair{"max", size_t{2}}}) {
    const auto bound = input < v.inputs.size() ? v.inputs[input].values : v.List(side, {});
    if (!bound.empty()) function += fmt::format(" output_{}={}", side, bound[0]);
  }
  return Applying(v, function);
}

Dims AxesFromZero(const std::vector<double>& given, int64_t rank) {
  Dims axes;
  for (const double axis : given) axes.push_back((static_cast<int64_t>(axis) + rank) % rank);
  return axes;
}

std::string AxesField(const Dims& axes) {
  return axes.empty() ? "" : fmt::format("axes={}", fmt::join(axes, ","));
}

// Since opset 13, the axes of a sum are an input.
Examples Reduction(const Vector& v) {
  Require(v.Number("noop_with_empty_axes", 0) == 0 || v.output.shape != v.inputs[0].shape,
          "it reduces no axis");
  const Array& input = v.inputs[0];
  const Dims axes =
      AxesFromZero(v.inputs.size() > 1 ? v.inputs[1].values : v.List("axes", {}), input.rank());
  Dims kept = axes.empty() ? Dims(input.rank(), 1) : input.shape;
  for (const int64_t axis : axes) kept[axis] = 1;
  const std::string function = LowerCased(v.op_type.substr(std::size("Reduce") - 1));
  return {FromLine(fmt::format("reduce function={} shape={} {}", function, ShapeText(input.shape),
                               AxesField(axes)),
                   {input}, v.output.Reshaped(kept))};
}

Examples Transposition(const Vector& v) {
  const Array& input = v.inputs[0];
  return {FromLine(fmt::format("transpose shape={} {}", ShapeText(input.shape),
                               AxesField(AxesFromZero(v.List("perm", {}), input.rank()))),
                   {input}, v.output)};
}

Examples Concatenation(const Vector& v) {
  Require(v.inputs.size() == 2, "it does not join two tensors");
  return {FromLine(fmt::format("concat shape={} shape2={} axis={}", ShapeText(v.inputs[0].shape),
                               ShapeText(v.inputs[1].shape),
                               AxesFromZero(v.List("axis", {}), v.output.rank())[0]),
                   v.inputs, v.output)};
}

const Translators kFunctionsAndMoves = {{"Abs", ExactFunction},
                                        {"Neg", ExactFunction},
                                        {"Sign", ExactFunction},
                                        {"Relu", ExactFunction},
                                        {"Floor", ExactFunction},
                                        {"Ceil", ExactFunction},
                                        {"Round", ExactFunction},
                                        {"Sin", SmoothFunction},
                                        {"Cos", SmoothFunction},
                                        {"Sqrt", SmoothFunction},
                                        {"Exp", SmoothFunction},
                                        {"Log", SmoothFunction},
                                        {"Tanh", SmoothFunction},
                                        {"Sigmoid", SmoothFunction},
                                        {"Softplus", CancellingFunction},
                                        {"Elu", CancellingFunction},
                                        {"HardSwish", CancellingFunction},
                                        {"LeakyRelu", LeakyRelu},
                                        {"Clip", Clip},
                                        {"ReduceSum", Reduction},
                                        {"ReduceMean", Reduction},
                                        {"ReduceMax", Reduction},
                                        {"ReduceMin", Reduction},
                                        {"Transpose", Transposition},
                                        {"Concat", Concatenation}};

}  // namespace
}  // namespace lanefuzz::onnx_vectors
