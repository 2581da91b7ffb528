// Holds the operators' shapes and references to results that others computed: ONNX's test vectors.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "testers/case/validity.h"
#include "testers/check/compare.h"
#include "testers/onnx/translation.h"
#include "testers/operators/registry.h"

namespace lanefuzz::onnx_vectors {
namespace {

bool Accepts(const Problem::Stage& stage, const Example& example, size_t i, double value) {
  if (example.modulus != 0) return std::fmod(stage.exact.value[i] - value, example.modulus) == 0;
  return IsAllowed(static_cast<float>(value), stage.expectation.allowed[i], stage.operands.params);
}

// Every element must pass, and must fail once it is moved: an integer by one step, a float by a
// thousandth of the largest output.
void Check(const Example& example) {
  SCOPED_TRACE(example.c.op->name);
  ASSERT_NO_THROW(Validate(example.c));
  Problem problem;
  problem.Prepare(example.c);
  problem.Expect(0, example.contract);
  const Problem::Stage& stage = problem.stage(0);
  const Shape& shape = stage.operands.output().shape;
  ASSERT_EQ(Dims(shape.extents.begin(), shape.extents.begin() + shape.rank),
            example.expected.shape);

  const std::vector<double>& values = example.expected.values;
  ASSERT_EQ(std::ssize(values), shape.Elements());
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  const double nudge = example.expected.kind == Array::kFloat && largest > 0 ? largest / 1000 : 1;
  for (size_t i = 0; i < values.size(); ++i) {
    ASSERT_TRUE(Accepts(stage, example, i, values[i]))
        << "element " << i << " is " << values[i] << ", not " << stage.expectation.allowed[i].exact;
    if (std::isnan(values[i])) continue;
    ASSERT_FALSE(Accepts(stage, example, i, values[i] - nudge) ||
                 Accepts(stage, example, i, values[i] + nudge))
        << "element " << i << " still passes when moved by " << nudge;
  }
}

TEST(Onnx, VectorsPassAndPerturbedOnesFail) {
  const std::vector<Vector> vectors = ReadVectors(IsTranslated);
  std::map<std::string_view, int> cases;
  std::map<std::string, int> ran;
  int skipped = 0;
  for (const Vector& vector : vectors) {
    SCOPED_TRACE(vector.name);
    int& of_its_type = ran[vector.op_type];
    try {
      for (const Example& example : Translate(vector)) {
        Check(example);
        ++cases[example.c.op->name];
      }
      ++of_its_type;
    } catch (const Inexpressible& skip) {
      fmt::print("skipped {}: {}\n", vector.name, skip.reason);
      ++skipped;
    }
  }
  for (const auto& [op_type, count] : ran) {
    fmt::print("ran {} of {}\n", count, op_type);
    EXPECT_GT(count, 0) << op_type;
  }
  for (const Operator& op : Operators()) {
    fmt::print("{} cases of {}\n", cases[op.name], op.name);
    if (op.name == "rope" || op.name == "attention") continue;  // ONNX 1.12 has neither
    EXPECT_GT(cases[op.name], 0) << "no vector checks " << op.name;
  }
  fmt::print("{} vectors ran, {} were skipped\n", vectors.size() - skipped, skipped);
}

}  // namespace
}  // namespace lanefuzz::onnx_vectors
