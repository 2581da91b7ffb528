// Operators that move elements and compute nothing. A block of a format moves as one.

#include <algorithm>
#include <cmath>

#include "reference/operators.h"
#include "reference/stated.h"
#include "reference/survey.h"
#include "reference/walk.h"

namespace lanefuzz::reference {
namespace {

Shape InBlocks(const Operand& operand) {
  Shape shape = operand.shape;
  shape.extents[shape.rank - 1] /= operand.format->block;
  return shape;
}

// Starts the result, and returns the stored elements that make a block.
size_t StartMoving(const Operands& o, Exact& exact) {
  const Format& format = *o.output().format;
  const size_t size = format.bytes / format.stored().bytes;
  exact.Reset(InBlocks(o.output()).Elements() * size);
  return size;
}

// Puts each block of `input` in the output, at `first` plus its coordinates times `steps`.
void MoveBlocks(const Operand& input, int64_t first, const Steps& steps, size_t size,
                Exact& exact) {
  const Format& stored = input.format->stored();
  thread_local std::vector<double> elements;
  elements.resize(input.bytes.size() / stored.bytes);
  stored.unpack(input.bytes.data(), elements);
  Walk(InBlocks(input), steps, [&, from = elements.data()](int64_t in, int64_t out) {
    for (size_t k = 0; k < size; ++k) exact.value[(first + out) * size + k] = from[in * size + k];
  });
}

// Axis k of the output is axis axes[k] of the input.
void EvaluateTranspose(const Operands& o, Exact& exact) {
  const double* axes = lf_find_field(&o.params, "axes")->value;
  const Steps output_steps = RowMajorSteps(InBlocks(o.output()));
  Steps steps{};
  for (int k = 0; k < o[0].shape.rank; ++k) steps[static_cast<size_t>(axes[k])] = output_steps[k];
  MoveBlocks(o[0], 0, steps, StartMoving(o, exact), exact);
}

void EvaluateConcat(const Operands& o, Exact& exact) {
  const auto axis = static_cast<int>(lf_find_field(&o.params, "axis")->value[0]);
  const Steps steps = RowMajorSteps(InBlocks(o.output()));
  const size_t size = StartMoving(o, exact);
  MoveBlocks(o[0], 0, steps, size, exact);
  MoveBlocks(o[1], InBlocks(o[0])[axis] * steps[axis], steps, size, exact);
}

void AllowMoved(const Operands& o, const Exact& exact, const lf_contract& contract,
                std::span<Allowed> allowed) {
  AllowSameBits(o, exact, contract, allowed);
  const Format& format = *o.output().format;
  if (!contract.moves_by_arithmetic || !format.is_float()) return;
  for (Allowed& a : allowed) {
    if (a.low == 0 && std::signbit(a.low)) a.flags = 0;
    if (contract.flushes_denormals && IsDenormal(a.low, *format.precision))
      a = {std::min(a.low, 0.0), std::max(a.high, 0.0), a.exact, 0};
  }
}

}  // namespace

Reference Transpose() { return {EvaluateTranspose, AllowMoved}; }
Reference Concat() { return {EvaluateConcat, AllowMoved}; }

}  // namespace lanefuzz::reference
