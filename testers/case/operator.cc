#include "testers/case/operator.h"

#include <set>
#include <utility>

namespace lanefuzz {
namespace {

constexpr int kFirstDataTag = 256 - kMaxOperands;

constexpr std::pair<const char*, const char*> kSharedTraits[] = {
    {"threads", "threads >= 2"},
    {"run twice", "runs >= 2"},
    {"set-up grows", "growth == 1"},
    {"set-up shrinks", "growth == -1"},
    {"set-up of same size", "setup >= 2 and growth == 0"},
    {"third set-up", "setup >= 3"},
    {"reused buffers", "setup >= 2 and buffers == reused"},
    {"exact data", "data == exact"},
    {"sparse data", "data == sparse"},
    {"negative data", "data == negative"},
    {"extreme data", "data == extremes"},
    {"wide data", "data == wide"},
    {"tiny data", "data == tiny"},
    {"special values", "data == special"},
    {"huge data", "data == huge"},
    {"empty tensor", "empty == 1"},
};

void AddSharedFields(Operator& op) {
  using namespace fields;
  op.fields.insert(op.fields.end(), {kType, kThreads, kRuns, kBuffers, kData, kSeed});
  op.fields.insert(op.fields.end(), {kScratchAlignment, kFailAllocations});
  if (op.reference.samples) op.fields.push_back(kSampled);
  std::set<std::string_view> names, spelled;
  std::erase_if(op.fields, [&](const Field& field) { return !names.insert(field.name).second; });
  int next_tag = kFirstOwnTag;
  for (Field& field : op.fields) {
    if (field.tag == 0) field.tag = std::exchange(next_tag, next_tag + std::max(field.Slots(), 1));
    if (field.aspect == Field::kData) spelled.insert(field.operand_name);
  }
  if (next_tag > kFirstDataTag)
    throw BadInput("it has more than {} fields", kFirstDataTag - kFirstOwnTag);
  for (size_t i = 0; i < op.first_output; ++i) {
    const std::string_view name = op.operands[i].name;
    if (spelled.contains(name)) continue;
    op.fields.push_back(
        DataOf(name, {Intern(fmt::format("{}_data", name)), kFirstDataTag + static_cast<int>(i)}));
  }
  for (size_t i = 0; i < op.operands.size(); ++i) {
    const Operand& operand = op.operands[i];
    // As in weight_scale and weight_data.
    const std::string_view stem = operand.name == "weights" ? "weight" : operand.name;
    const Field field = fields::AlignmentOf(
        operand.name,
        {Intern(fmt::format("{}_alignment", stem)), kFirstAlignmentTag + static_cast<int>(i)});
    op.fields.push_back(operand.use == Operand::kConstant ? field : field.With(Field::kPerSetup));
  }
  std::ranges::stable_sort(op.fields, {}, &Field::place);
}

}  // namespace

void Complete(Operator& op) {
  op.first_output =
      std::ranges::find(op.operands, Operand::kOutput, &Operand::use) - op.operands.begin();
  AddSharedFields(op);
  for (size_t i = 0; i < op.operands.size(); ++i) {
    Operand& operand = op.operands[i];
    if (operand.stream < 0) operand.stream = static_cast<int>(i);
    if (operand.like >= 0)
      operand.fields[Field::kFormat] = op.operands[operand.like].fields[Field::kFormat];
    for (Field& field : op.fields) {
      if (field.operand_name != operand.name) continue;
      field.operand = i;
      operand.fields[field.aspect] = &field;
      if (field.aspect == Field::kFormat) OfferFormats(field);
      if (field.aspect == Field::kData && operand.use == Operand::kInput)
        field.flags |= Field::kPerSetup;
    }
  }
  for (const Field& field : op.fields)
    std::fill_n(&op.by_tag[field.tag], std::max(field.Slots(), 1), &field);
  op.terms = MakeTerms(op);
  for (const auto& [name, predicate] : kSharedTraits) op.traits.push_back({name, predicate});
}

std::string_view Intern(std::string text) {
  static auto& texts = *new std::set<std::string>;
  return *texts.insert(std::move(text)).first;
}

}  // namespace lanefuzz
