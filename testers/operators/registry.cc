#include "testers/operators/registry.h"

#include "testers/operators/declarations.h"

namespace lanefuzz {

const std::vector<Operator>& Operators() {
  // Never destroyed: cases point into it, and a kernel may call exit at any time.
  static const auto& all = *[] {
    auto* list = new std::vector<Operator>(operators::DeclareAll());
    for (Operator& op : *list) op.terms = MakeTerms(op);
    return list;
  }();
  return all;
}

const Operator& FindOperator(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Operator& op : Operators()) {
    if (op.name == name) return op;
    names.push_back(op.name);
  }
  throw UnknownName("operator", name, names);
}

}  // namespace lanefuzz
