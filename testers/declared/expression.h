// Whole-number arithmetic on an operator's fields, as in the extents that a plug-in declares.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "testers/case/field.h"

namespace lanefuzz {

// Has + - * / % and parentheses, and at most one comparison, which gives 0 or 1.
class Expression {
 public:
  // Throws BadInput. Names are those of the integer fields in `fields`, which have their tags.
  Expression(std::string_view text, std::span<const Field> fields);

  // Division rounds down, and by zero gives NaN.
  double operator()(const Settings& s) const { return value_(s); }
  const std::string& text() const { return text_; }
  // The fields that it names.
  const std::vector<Field>& fields() const { return named_; }

 private:
  using Value = std::function<double(const Settings&)>;
  class Parser;

  std::string text_;
  std::vector<Field> named_;
  Value value_;
};

}  // namespace lanefuzz
