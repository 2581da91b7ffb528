#include "testers/onnx/translation.h"

#include <fmt/format.h>

#include <map>

#include "testers/case/operator.h"
#include "testers/text/case_line.h"

namespace lanefuzz::onnx_vectors {
namespace {

std::map<std::string, std::vector<Translator>>& TranslatorsByNode() {
  static std::map<std::string, std::vector<Translator>> translators;
  return translators;
}

}  // namespace

void Require(bool holds, std::string reason) {
  if (!holds) throw Inexpressible{std::move(reason)};
}

Elements Spell(const Array& array) {
  Elements elements;
  for (const double value : array.values) elements.push_back({std::ssize(elements), value});
  return elements;
}

std::string ShapeText(const Dims& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

Example FromLine(const std::string& line, const std::vector<Array>& inputs, const Array& expected) {
  Case c = ParseCase(line);
  for (size_t i = 0; i < inputs.size(); ++i)
    c.op->operands[i].fields[Field::kData]->ElementsOf(c.setups[0]) = Spell(inputs[i]);
  return {c, expected};
}

Translators::Translators(std::initializer_list<std::pair<std::string, Translator>> rows) {
  for (const auto& [op_type, translator] : rows) TranslatorsByNode()[op_type].push_back(translator);
}

bool IsTranslated(const std::string& op_type) { return TranslatorsByNode().contains(op_type); }

Examples Translate(const Vector& vector) {
  Require(vector.entangled_with.empty(), "its model also has a node of " + vector.entangled_with);
  const Array::Kind kind = vector.inputs[0].kind;
  Require(kind == Array::kFloat || kind == Array::kUint8, "its elements are not f32 or u8");
  Examples examples;
  std::string reason;
  for (const Translator translate : TranslatorsByNode().at(vector.op_type)) {
    try {
      for (Example& example : translate(vector)) examples.push_back(std::move(example));
    } catch (const Inexpressible& skip) {
      reason = skip.reason;
    }
  }
  Require(!examples.empty(), reason);
  return examples;
}

}  // namespace lanefuzz::onnx_vectors
