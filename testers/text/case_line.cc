#include "testers/text/case_line.h"

#include <algorithm>

#include "testers/case/fields.h"
#include "testers/case/validity.h"
#include "testers/operators/registry.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// Joins what people type with spaces: `padding = 1, 1, 0, 0` and `input=3 x 4`.
std::vector<std::string> Tokens(std::string_view line) {
  std::vector<std::string> tokens;
  for (const std::string_view word : Words(line)) {
    const auto joins = [](char c) { return c == '=' || c == ',' || c == ':'; };
    const bool continues =
        !tokens.empty() &&
        (joins(word.front()) || joins(tokens.back().back()) || word == "x" ||
         (tokens.back().back() == 'x' && word.front() >= '0' && word.front() <= '9'));
    (continues ? tokens.back() : tokens.emplace_back()) += word;
  }
  return tokens;
}

const Field& FindField(const Operator& op, std::string_view name) {
  if (const Field* field = op.FindField(name)) return *field;
  std::vector<std::string_view> names;
  for (const Field& field : op.fields) names.push_back(field.name);
  throw UnknownName(fmt::format("{} field", op.name), name, names);
}

// A list without indices that stops short is more likely a mistake than a wish.
void RequireWholeTensors(const Case& c, const std::vector<std::pair<size_t, const Field*>>& lists) {
  for (const auto& [setup, field] : lists) {
    const int64_t given = std::ssize(field->ElementsOf(c.setups[setup]));
    const int64_t needed = c.op->geometry(c.setups[setup]).shapes[field->role].Elements();
    if (given > 0 && given != needed) {
      throw BadInput(
          "{} has {} values, but the tensor has {}; give them all, or some as index:value",
          field->name, given, needed);
    }
  }
}

}  // namespace

std::string FormatCase(const Case& c) {
  std::string line(c.op->name);
  const Setup defaults;
  for (size_t i = 0; i < c.setups.size(); ++i) {
    if (i > 0) line += " then";
    const Setup& setup = c.setups[i];
    const Geometry geometry = c.op->geometry(setup);
    for (const Field& field : c.op->fields) {
      const bool always = i == 0 && field.tag == fields::kType.tag;
      if (!always && field.Equal(setup, i > 0 ? c.setups[i - 1] : defaults)) continue;
      const int64_t elements =
          field.syntax == Field::kElements ? geometry.shapes[field.role].Elements() : 0;
      line += fmt::format(" {}={}", field.name, FormatValue(field, setup, elements));
    }
  }
  return line;
}

Case ParseCase(std::string_view line) {
  const std::vector<std::string> tokens = Tokens(Lowercase(line.substr(0, line.find('#'))));
  if (tokens.empty()) throw BadInput("the case line is empty");
  Case c{&FindOperator(tokens[0]), {Setup{}}};
  std::vector<const Field*> named;
  std::vector<std::pair<size_t, const Field*>> lists;
  for (const std::string_view token : std::span(tokens).subspan(1)) {
    if (token == "then") {
      if (c.setups.size() == kMaxSetups)
        throw BadInput("a case has at most {} set-ups", kMaxSetups);
      c.setups.push_back(Setup(c.setups.back()));
      named.clear();
      continue;
    }
    const size_t equals = token.find('=');
    if (equals == std::string_view::npos)
      throw BadInput("expected field=value or 'then', not {}", Quoted(token));
    const Field& field = FindField(*c.op, token.substr(0, equals));
    if (std::find(named.begin(), named.end(), &field) != named.end())
      throw BadInput("{} is given twice", field.name);
    named.push_back(&field);
    try {
      ParseValue(field, token.substr(equals + 1), c.setups.back());
    } catch (const BadInput& error) {
      throw BadInput("in {}: {}", Quoted(token), error.what());
    }
    if (field.syntax == Field::kElements && token.find(':') == std::string_view::npos) {
      lists.emplace_back(c.setups.size() - 1, &field);
    }
  }
  Validate(c);
  RequireWholeTensors(c, lists);
  return c;
}

std::vector<Case> ReadCases(const std::filesystem::path& path) {
  const std::string text = ReadFile(path);
  const auto is_control = [](char c) {
    return static_cast<uint8_t>(c) < ' ' && kSpaces.find(c) == std::string_view::npos;
  };
  if (std::any_of(text.begin(), text.end(), is_control)) {
    throw BadInput(
        "{} is not UTF-8 text; if it is an engine's input, name its operator with --raw OP",
        path.string());
  }
  std::vector<Case> cases;
  ForEachLine(text, path.string(),
              [&](std::string_view line) { cases.push_back(ParseCase(line)); });
  return cases;
}

}  // namespace lanefuzz
