// Reads the strings of an lf_operator.

#include <cmath>
#include <memory>
#include <set>

#include "testers/case/validity.h"
#include "testers/declared/declaration.h"
#include "testers/declared/shapes.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr double kLargestInt = 1 << 30;
constexpr int32_t kUsualSpan = 64, kFuzzedSpan = (1 << 24) - 1;
constexpr size_t kMostDeclaredFields = 32;

std::pair<double, double> ParseInterval(std::string_view text) {
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) throw BadInput("expected a range such as 1..100");
  const double least = ParseNumber(Trimmed(text.substr(0, dots)));
  const double most = ParseNumber(Trimmed(text.substr(dots + 2)));
  if (!std::isfinite(least) || !std::isfinite(most)) throw BadInput("a range is finite");
  if (least > most) throw BadInput("the range is empty");
  return {least, most};
}

// Takes the first word off `text`.
std::string_view TakeWord(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text = Trimmed(text.substr(word.size()));
  return word;
}

Field ParseChoices(fields::Name name, std::string_view text) {
  static auto& lists = *new std::set<std::vector<std::string_view>>;  // as lasting as an operator
  std::vector<std::string_view> choices;
  for (const std::string_view choice : Split(text, '|')) {
    if (std::ranges::count(choices, Trimmed(choice)) > 0)
      throw BadInput("the choice {} is repeated", Quoted(Trimmed(choice)));
    choices.push_back(RequireName("choice", Trimmed(choice)));
  }
  return fields::Choice(name, *lists.insert(choices).first, "a choice of the plug-in's");
}

// `kind name range`. The default of a number is the value in its range that is nearest to 0.
Field ParseField(std::string_view text, int tag) {
  const std::string_view kind = TakeWord(text);
  if (kind != "int" && kind != "float" && kind != "choice")
    throw UnknownName("kind of field", kind, {"int", "float", "choice"});
  const fields::Name name{RequireName("name", TakeWord(text)), tag, 3};
  if (kind == "choice") return ParseChoices(name, text);
  const auto [least, most] = ParseInterval(text);
  const std::string_view help =
      Intern(fmt::format("from {} to {}", FormatNumber(least), FormatNumber(most)));
  const double initial = std::clamp(0.0, least, most);
  if (kind == "float") return fields::Real(name, initial, least, most, help);
  if (least != std::floor(least) || most != std::floor(most) || least < -kLargestInt ||
      most >= kLargestInt)
    throw BadInput("an int's range is of whole numbers within 2^30");
  const auto up_to = [&](double span) {
    return static_cast<int32_t>(std::min(most, least + span));
  };
  // A range around 0 has no small end to favour.
  return fields::Number(name, Field::kInteger, 0,
                        {up_to(0), up_to(least < 0 ? kFuzzedSpan : kUsualSpan), up_to(kFuzzedSpan),
                         up_to(HUGE_VAL), static_cast<int32_t>(initial)},
                        help);
}

struct DeclaredOperand {
  Operand operand;
  DeclaredShapes::Tensor tensor;
  bool is_strided = false;
};

// `use [format] name[extents] [strided] [range]`
DeclaredOperand ParseOperand(std::string_view text, std::span<const Field> fields) {
  const size_t open = text.find('['), close = text.rfind(']');
  const std::vector<std::string_view> head = Words(text.substr(0, open));
  if (close == std::string_view::npos || close < open || head.size() < 2 || head.size() > 3)
    throw BadInput("expected something like 'input f32 x[rows, n]'");
  const std::vector<std::string_view> uses = {"input", "constant", "output"};  // as Operand::Use
  const auto use = std::ranges::find(uses, head[0]);
  if (use == uses.end()) throw UnknownName("use", head[0], uses);
  DeclaredOperand declared{{.name = RequireName("name", head.back()),
                            .use = static_cast<Operand::Use>(use - uses.begin()),
                            .format = head.size() == 3 ? &FindFormat(head[1]) : nullptr,
                            .is_factor = *use == "constant"}};
  auto& [operand, tensor, is_strided] = declared;
  tensor = {operand.name, {}, operand.format != nullptr ? operand.format->block : 1};
  for (const std::string_view extent : Split(text.substr(open + 1, close - open - 1), ','))
    tensor.extents.emplace_back(Trimmed(extent), fields);
  if (tensor.extents.size() > LF_MAX_RANK) throw BadInput("it has over {} axes", LF_MAX_RANK);

  const bool has_blocks = operand.format != nullptr && operand.format->scales == Format::kInBlocks;
  if (operand.format != nullptr && operand.format->is_quantized())
    throw BadInput("use u8 or s8, and declare its scale and zero point as fields");
  if (has_blocks && operand.use == Operand::kOutput)
    throw BadInput("declare an output of blocks as its bytes, in u8");
  std::string_view rest = Trimmed(text.substr(close + 1));
  is_strided = rest.starts_with("strided") && TakeWord(rest) == "strided";
  if (is_strided && (tensor.extents.size() < 2 || operand.use == Operand::kConstant))
    throw BadInput("only an input or an output with rows can be strided");
  if (rest.empty()) return declared;
  std::tie(operand.least, operand.most) = ParseInterval(rest);
  if (operand.least == operand.most || has_blocks || operand.use == Operand::kOutput)
    throw BadInput("a range holds more than one value, and is not for an output or for blocks");
  return declared;
}

// Names the entry that `read` refuses.
void ForEachEntry(std::string_view list, auto read) {
  for (const std::string_view entry : Entries(list)) {
    try {
      read(entry);
    } catch (const BadInput& error) {
      throw BadInput("in {}: {}", Quoted(entry), error.what());
    }
  }
}

// A size of a constant cannot change once the kernel is created. Nor can what shapes no tensor,
// which a kernel is likely to read just once.
void MarkSizes(const DeclaredShapes& shapes, Operator& op) {
  for (Field& field : op.fields) {
    const auto names = [&](const Expression& e) {
      return std::ranges::count(e.fields(), field.tag, &Field::tag) > 0;
    };
    bool is_size = false, is_constant = false;
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const bool shapes_it = std::ranges::any_of(shapes.tensors[i].extents, names);
      is_size |= shapes_it;
      is_constant |= shapes_it && op.operands[i].use == Operand::kConstant;
    }
    if ((is_size || names(shapes.work)) && field.min >= 0 && field.usual > 0)
      field.flags |= Field::kWork;
    // A repair could otherwise give two set-ups different values of a field that is fixed.
    if (is_size && !is_constant && std::ranges::none_of(shapes.conditions, names))
      field.flags |= Field::kPerSetup;
  }
}

void AddTraits(const Field& field, std::vector<Trait>& traits) {
  const auto add = [&](std::string_view relation, auto value) {
    const std::string text = fmt::format("{} {} {}", field.name, relation, value);
    traits.push_back({text, text});
  };
  if (field.syntax == Field::kChoice) {
    for (const std::string_view choice : field.choices.subspan(1)) add("==", choice);
  } else if (field.syntax == Field::kInteger && field.min < field.limit) {
    add("!=", field.Default());
    if (field.usual < field.limit) add(">=", field.usual + 1);
  }
}

void RequireDistinctNames(const Operator& op) {
  std::set<std::string> names = {"type",   "threads", "runs",      "buffers", "data",
                                 "seed",   "then",    "and",       "always",  "setup",
                                 "growth", "dense",   "non_finite"};
  names.emplace(fields::kScratchAlignment.name);
  names.emplace(fields::kFailAllocations.name);
  const auto add = [&](std::set<std::string>& to, const std::string& name) {
    if (!to.insert(name).second) throw BadInput("the name {} is taken", Quoted(name));
  };
  std::set<std::string> operands = {"scratch"};
  for (const Operand& operand : op.operands) {
    add(operands, std::string(operand.name));
    for (const char* suffix : {"_data", "_stride", "_alignment"})
      add(names, std::string(operand.name) + suffix);
  }
  for (const Field& field : op.fields) add(names, std::string(field.name));
}

}  // namespace

Operator ParseOperator(std::string_view name, std::string_view field_list,
                       std::string_view operand_list, std::string_view conditions,
                       std::string_view work) {
  Operator op{.name = RequireName("name", name)};
  for (size_t i = 0; i < std::size(kPresets); ++i) {
    if (!kPresets[i].values->is_quantized()) op.types.push_back(static_cast<Type>(i));
  }
  // An expression needs the tags now. The first of the operator's own are left for the strides.
  constexpr int kFirstTag = fields::kFirstOwnTag + 2 * kMaxOperands;
  ForEachEntry(field_list, [&](std::string_view entry) {
    if (op.fields.size() == kMostDeclaredFields)
      throw BadInput("there are over {} fields", kMostDeclaredFields);
    AddTraits(op.fields.emplace_back(ParseField(entry, kFirstTag + std::ssize(op.fields))),
              op.traits);
  });
  std::vector<DeclaredOperand> operands;
  ForEachEntry(operand_list,
               [&](auto entry) { operands.push_back(ParseOperand(entry, op.fields)); });
  const auto is_read = [](const DeclaredOperand& o) { return o.operand.use != Operand::kOutput; };
  const auto outputs = std::stable_partition(operands.begin(), operands.end(), is_read);
  if (operands.size() > kMaxOperands || outputs == operands.begin() || outputs == operands.end())
    throw BadInput("it needs an input and an output, and has at most {} operands", kMaxOperands);

  auto shapes = std::make_shared<DeclaredShapes>(
      DeclaredShapes{.work = Expression(Trimmed(work).empty() ? "1" : work, op.fields)});
  for (const std::string_view condition : Entries(conditions))
    shapes->conditions.emplace_back(condition, op.fields);
  for (const DeclaredOperand& declared : operands) {
    op.operands.push_back(declared.operand);
    shapes->tensors.push_back(declared.tensor);
  }
  RequireDistinctNames(op);
  shapes->RequireSound();
  MarkSizes(*shapes, op);
  for (const DeclaredOperand& declared : operands) {
    if (!declared.is_strided) continue;
    const std::string_view stride = Intern(fmt::format("{}_stride", declared.operand.name));
    op.fields.push_back(fields::StrideOf(declared.operand.name, {stride, 0, 4},
                                         "elements from one row to the next"));
    op.traits.push_back(
        {fmt::format("gaps in {}", declared.operand.name), fmt::format("{} != dense", stride)});
  }
  op.constrain = [=](Settings& s, const Rules& rules) { shapes->Constrain(s, rules); };
  op.geometry = [=](const Settings& s) { return shapes->GeometryOf(s); };
  Complete(op);
  try {
    Validate({&op, {Settings{}}});
  } catch (const BadInput& error) {
    throw BadInput("even with every field at its least, {}", error.what());
  }
  return op;
}

}  // namespace lanefuzz
