#include "testers/declared/expression.h"

#include <cctype>
#include <charconv>
#include <cmath>

#include "testers/case/bad_input.h"

namespace lanefuzz {
namespace {

constexpr size_t kLongestExpression = 200;  // which also bounds the recursion

struct Infix {
  std::string_view symbol;
  int rank;  // the higher, the tighter it binds
  double (*apply)(double, double);
};

// A longer symbol comes before one that it starts with.
constexpr Infix kInfixes[] = {
    {"==", 0, [](double a, double b) -> double { return a == b; }},
    {"!=", 0, [](double a, double b) -> double { return a < b || a > b; }},
    {"<=", 0, [](double a, double b) -> double { return a <= b; }},
    {">=", 0, [](double a, double b) -> double { return a >= b; }},
    {"<", 0, [](double a, double b) -> double { return a < b; }},
    {">", 0, [](double a, double b) -> double { return a > b; }},
    {"+", 1, [](double a, double b) { return a + b; }},
    {"-", 1, [](double a, double b) { return a - b; }},
    {"*", 2, [](double a, double b) { return a * b; }},
    {"/", 2, [](double a, double b) { return b != 0 ? std::floor(a / b) : kNan; }},
    {"%", 2, [](double a, double b) { return std::fmod(a, b); }},
};

}  // namespace

class Expression::Parser {
 public:
  Parser(std::string_view text, std::span<const Field> fields, std::vector<Field>& named)
      : rest_(text), fields_(fields), named_(named) {}

  Value Whole() {
    Value value = Chain(0);
    if (!Take("") || !rest_.empty()) throw BadInput("{} is not expected", Quoted(rest_));
    return value;
  }

 private:
  bool Take(std::string_view symbol) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  Value Chain(int rank) {
    if (rank > 2) return Atom();
    Value value = Chain(rank + 1);
    while (true) {
      const Infix* infix =
          std::ranges::find_if(kInfixes, [&](auto& i) { return i.rank == rank && Take(i.symbol); });
      if (infix == std::end(kInfixes)) return value;
      value = [=, right = Chain(rank + 1)](auto& s) { return infix->apply(value(s), right(s)); };
      if (rank == 0) return value;
    }
  }

  Value Atom() {
    if (Take("-")) return [value = Atom()](auto& s) { return -value(s); };
    if (Take("(")) {
      Value value = Chain(1);
      if (!Take(")")) throw BadInput("a parenthesis is not closed");
      return value;
    }
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_word));
    rest_.remove_prefix(word.size());
    if (word.empty()) throw BadInput("a number or a field is missing");
    int64_t number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error == std::errc() && end == word.end())
      return [=](auto&) { return static_cast<double>(number); };
    std::vector<std::string_view> names;
    for (const Field& field : fields_) {
      if (field.syntax != Field::kInteger) continue;
      if (field.name == word) return [f = named_.emplace_back(field)](auto& s) { return f.Get(s); };
      names.push_back(field.name);
    }
    throw UnknownName("int field", word, names);
  }

  std::string_view rest_;
  std::span<const Field> fields_;
  std::vector<Field>& named_;
};

Expression::Expression(std::string_view text, std::span<const Field> fields) : text_(text) {
  try {
    if (text.size() > kLongestExpression)
      throw BadInput("it is longer than {} characters", kLongestExpression);
    value_ = Parser(text, fields, named_).Whole();
  } catch (const BadInput& error) {
    throw BadInput("in {}: {}", Quoted(text), error.what());
  }
}

}  // namespace lanefuzz
