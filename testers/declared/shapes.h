// The shapes of a declared operator's operands, and the conditions that make them valid.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "testers/case/operator.h"
#include "testers/declared/expression.h"

namespace lanefuzz {

struct DeclaredShapes {
  struct Tensor {
    std::string_view name;
    std::vector<Expression> extents;
    int64_t block = 1;  // divides the last
  };

  std::vector<Tensor> tensors;  // by operand
  std::vector<Expression> conditions;
  Expression work;

  Geometry GeometryOf(const Settings& s) const;
  // A repair moves fields towards their defaults, where everything holds.
  void Constrain(Settings& s, const Rules& rules) const;
  // Throws BadInput if the defaults are not valid, or if the conditions let an extent go wrong at
  // the ends of the fields' ranges.
  void RequireSound() const;

 private:
  struct Breach {
    const Expression* expression;
    std::string message;
  };
  std::optional<Breach> UnmetCondition(const Settings& s) const;
  std::optional<Breach> WrongExtent(const Settings& s) const;
};

}  // namespace lanefuzz
