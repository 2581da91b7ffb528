#include "testers/text/case_line.h"

#include <algorithm>
#include <list>

#include "testers/case/fields.h"
#include "testers/case/layout.h"
#include "testers/case/validity.h"
#include "testers/operators/registry.h"
#include "testers/text/tensor_path.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

// Leaves a bare @ in place of each path, which is then safe from all that is done to the rest.
std::string TakePaths(std::string_view line, std::vector<std::string>& paths) {
  std::string rest;
  for (size_t at = 0; (at = line.find('@')) != std::string_view::npos;) {
    rest.append(line.substr(0, at + 1));
    line.remove_prefix(at + 1);
    paths.push_back(TakePath(line));
  }
  return rest.append(line);
}

// Joins what people type with spaces and brackets: `padding = (1, 1, 0, 0)` and `input=3 x 4`.
std::vector<std::string> Tokens(std::string_view typed) {
  std::string line = Replaced(Plain(typed), ",)", ")");
  std::ranges::replace_if(
      line, [](char c) { return c == '(' || c == ')' || c == '[' || c == ']'; }, ' ');
  std::vector<std::string> tokens;
  for (const std::string_view word : Words(line)) {
    const auto joins = [](char c) { return c == '=' || c == ',' || c == ':'; };
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const bool continues =
        !tokens.empty() &&
        (joins(word.front()) || joins(tokens.back().back()) || word == "x" ||
         (tokens.back().back() == 'x' && is_digit(word.front())) ||
         (word.size() > 1 && word[0] == 'x' && is_digit(word[1]) && word.find('=') == word.npos));
    (continues ? tokens.back() : tokens.emplace_back()) += word;
  }
  return tokens;
}

std::string OutputFieldName(const Operand& output) { return fmt::format("{}_data", output.name); }

const Field& FindField(const Operator& op, std::string_view name) {
  if (const Field* field = op.FindField(name)) return *field;
  std::vector<std::string_view> names;
  names.reserve(op.fields.size());
  for (const Field& field : op.fields) names.push_back(field.name);
  names.insert(names.end(), {kFileOrder, Intern(OutputFieldName(op.output()))});
  throw UnknownName(fmt::format("{} field", op.name), name, names);
}

// A list without indices that stops short is more likely a mistake than a wish.
void RequireWholeTensors(const Case& c, const std::vector<std::pair<size_t, const Field*>>& lists) {
  for (const auto& [setup, field] : lists) {
    const int64_t given = std::ssize(field->ElementsOf(c.setups[setup]));
    const int64_t needed = SpelledShape(c, setup, *field).Elements();
    if (given > 0 && given != needed) {
      throw BadInput(
          "{} has {} values, but the tensor has {}; give them all, or some as index:value",
          field->name, given, needed);
    }
  }
}

// A line may give an output's elements too, though no case holds them. Null for any other name.
const Field* FindOutputField(const Operator& op, std::string_view name, std::list<Field>& made) {
  for (size_t i = op.first_output; i < op.operands.size(); ++i) {
    if (name != OutputFieldName(op.operands[i])) continue;
    if (const auto old = std::ranges::find(made, i, &Field::operand); old != made.end())
      return &*old;
    Field& field =
        made.emplace_back(fields::DataOf(op.operands[i].name, {Intern(std::string(name))}));
    field.operand = i;
    return &field;
  }
  return nullptr;
}

bool ParseFileOrder(std::string_view value) {
  if (value == "pytorch" || value == "torch" || value == "onnx") return true;
  if (value == "default") return false;
  throw UnknownName(kFileOrder, value, {"default", "pytorch", "onnx"});
}

void LoadTensors(Case& c, const TensorFiles& files, const Field& field) {
  for (size_t i = 0; i < c.setups.size(); ++i) {
    if (field.syntax != Field::kElements || !files.contains({i, field.operand})) continue;
    if (SpelledShape(c, i, field).rank == 0)
      throw BadInput("{} is given, but the case has no {}", field.name, field.operand_name);
    try {
      field.ElementsOf(c.setups[i]) = ReadTensor(c, i, field, files);
    } catch (const BadInput& error) {
      throw BadInput("{}{}: {}", field.name, i > 0 ? fmt::format(" of set-up {}", i + 1) : "",
                     error.what());
    }
  }
}

void TakeOutputs(const Field& field, CaseWithFiles& read) {
  LoadTensors(read.c, read.files, field);
  for (size_t i = 0; i < read.c.setups.size(); ++i) {
    Elements elements = std::exchange(field.ElementsOf(read.c.setups[i]), {});
    const int64_t needed = SpelledShape(read.c, i, field).Elements();
    if (elements.empty() && !read.files.contains({i, field.operand})) continue;
    if (std::ssize(elements) != needed || (needed > 0 && elements.back().index != needed - 1))
      throw BadInput("{} must give each of the output's {} elements", field.name, needed);
    read.outputs[{i, field.operand}] = std::move(elements);
  }
}

std::string FormatLine(const Case& c, const TensorFiles& files, size_t longest_list) {
  std::string line(c.op->name);
  const Settings defaults;
  const auto file_of = [&](size_t setup, const Field& field) {
    const auto file = files.find({setup, field.operand});
    return field.syntax == Field::kElements && file != files.end() ? file->second : fs::path();
  };
  for (size_t i = 0; i < c.setups.size(); ++i) {
    if (i > 0) line += " then";
    const Settings& setup = c.setups[i];
    for (const Field& field : c.op->fields) {
      const fs::path file = file_of(i, field);
      const bool needed =
          (i == 0 && (field.tag == fields::kType.tag || field.Has(Field::kSelects))) ||
          file != (i > 0 ? file_of(i - 1, field) : fs::path());
      if (!needed && field.Equal(setup, i > 0 ? c.setups[i - 1] : defaults)) continue;
      const size_t listed = field.syntax == Field::kElements ? field.ElementsOf(setup).size() : 0;
      line += fmt::format(" {}=", field.name);
      line +=
          !file.empty() ? "@" + QuotePath(file.string())
          : listed > longest_list
              ? fmt::format("({} values)", listed)
              : FormatValue(field, setup, listed > 0 ? SpelledShape(c, i, field).Elements() : 0);
    }
    for (size_t k = c.op->first_output; k < c.op->operands.size(); ++k) {
      if (const auto file = files.find({i, k}); file != files.end()) {
        line += fmt::format(" {}=@{}", OutputFieldName(c.op->operands[k]),
                            QuotePath(file->second.string()));
      }
    }
    if (i == 0 && files.in_pytorch_order && !files.empty())
      line += fmt::format(" {}=pytorch", kFileOrder);
  }
  return line;
}

}  // namespace

std::string FormatCase(const Case& c, const TensorFiles& files) {
  return FormatLine(c, files, SIZE_MAX);
}

std::string AbridgeCase(const Case& c, const TensorFiles& files) {
  return FormatLine(c, files, kLongestList);
}

Case WithoutOutputs(CaseWithFiles read) {
  if (read.outputs.empty()) return std::move(read.c);
  throw BadInput("only `repro` judges {}; leave it out to run kernels",
                 OutputFieldName(read.c.op->operands[read.outputs.begin()->first.second]));
}

Case ParseCase(std::string_view line) { return WithoutOutputs(ParseCaseWithFiles(line)); }

CaseWithFiles ParseCaseWithFiles(std::string_view line, const fs::path& folder) {
  std::vector<std::string> paths;
  const std::vector<std::string> tokens = Tokens(TakePaths(WithoutComment(line), paths));
  if (tokens.empty()) throw BadInput("the case line is empty");
  CaseWithFiles read{{&FindOperator(tokens[0]), {Settings{}}}};
  Case& c = read.c;
  TensorFiles& files = read.files;
  std::list<Field> outputs;
  auto next_path = paths.begin();
  std::vector<const Field*> named;
  std::vector<std::pair<size_t, const Field*>> lists;
  for (const std::string_view token : std::span(tokens).subspan(1)) {
    if (token == "then") {
      if (c.setups.size() == kMaxSetups)
        throw BadInput("a case has at most {} set-ups", kMaxSetups);
      for (const auto& [key, path] : TensorFiles(files)) {
        if (key.first + 1 == c.setups.size() && key.second < c.op->first_output)
          files[{c.setups.size(), key.second}] = path;
      }
      c.setups.push_back(Settings(c.setups.back()));
      for (const Field& output : outputs) output.Reset(c.setups.back());
      named.clear();
      continue;
    }
    const size_t equals = token.find('=');
    if (equals == std::string_view::npos)
      throw BadInput("expected field=value or 'then', not {}", Quoted(token));
    const std::string_view name = token.substr(0, equals);
    if (name == kFileOrder && c.op->FindField(name) == nullptr) {
      files.in_pytorch_order = ParseFileOrder(token.substr(equals + 1));
      continue;
    }
    const Field* output = FindOutputField(*c.op, name, outputs);
    const Field& field = output != nullptr ? *output : FindField(*c.op, name);
    if (std::find(named.begin(), named.end(), &field) != named.end())
      throw BadInput("{} is given twice", field.name);
    named.push_back(&field);
    if (field.syntax == Field::kElements) {
      const std::pair key(c.setups.size() - 1, field.operand);
      files.erase(key);
      if (token.substr(equals + 1) == "@") {
        field.Reset(c.setups.back());
        files[key] = folder / *next_path++;
        continue;
      }
    }
    try {
      ParseValue(field, token.substr(equals + 1), c.setups.back());
    } catch (const BadInput& error) {
      throw BadInput("in {}: {}", Quoted(token), error.what());
    }
    if (field.syntax == Field::kElements && output == nullptr &&
        token.find(':') == std::string_view::npos) {
      lists.emplace_back(c.setups.size() - 1, &field);
    }
  }
  Validate(c);
  RequireWholeTensors(c, lists);
  // Only now are the shapes known to be within the limits.
  for (const Field& field : c.op->fields) LoadTensors(c, files, field);
  for (const Field& field : outputs) TakeOutputs(field, read);
  if (!files.empty()) Validate(c);
  return read;
}

std::vector<Case> ReadCases(const fs::path& path) {
  std::vector<Case> cases;
  for (CaseWithFiles& read : ReadCasesWithFiles(path))
    cases.push_back(WithoutOutputs(std::move(read)));
  return cases;
}

std::vector<CaseWithFiles> ReadCasesWithFiles(const fs::path& path) {
  if (path.extension() == ".npy")
    throw BadInput("{0} is a tensor; name it in a case line, as in input_data=@{0}", path.string());
  const std::string text = ReadFile(path);
  const auto is_control = [](char c) {
    return static_cast<uint8_t>(c) < ' ' && kSpaces.find(c) == std::string_view::npos;
  };
  if (std::any_of(text.begin(), text.end(), is_control)) {
    throw BadInput(
        "{} is not UTF-8 text; if it is an engine's input, name its operator with --raw OP",
        path.string());
  }
  std::vector<CaseWithFiles> cases;
  ForEachLine(text, path.string(), [&](std::string_view line) {
    cases.push_back(ParseCaseWithFiles(line, path.parent_path()));
  });
  return cases;
}

}  // namespace lanefuzz
