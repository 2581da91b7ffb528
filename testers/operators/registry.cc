#include "testers/operators/registry.h"

#include "testers/operators/declarations.h"

namespace lanefuzz {
namespace {

// Never destroyed: cases point into it, and a kernel may call exit at any time.
struct Registry {
  std::list<Operator> current, replaced;
};

Registry& TheRegistry() {
  static Registry& registry = *[] {
    auto* made = new Registry;
    for (Operator& op : operators::DeclareAll())
      Complete(made->current.emplace_back(std::move(op)));
    return made;
  }();
  return registry;
}

}  // namespace

const std::list<Operator>& Operators() { return TheRegistry().current; }

const Operator& FindOperator(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Operator& op : Operators()) {
    if (op.name == name) return op;
    names.push_back(op.name);
  }
  throw UnknownName("operator", name, names);
}

Operator& Register(Operator op) {
  auto& [current, replaced] = TheRegistry();
  const auto same = std::ranges::find(current, op.name, &Operator::name);
  if (same != current.end()) {
    if (same->declaration == op.declaration) return *same;  // from another worker of one plug-in
    replaced.splice(replaced.end(), current, same);
  }
  return current.emplace_back(std::move(op));
}

void Register(const Format& format) {
  Registry& registry = TheRegistry();
  AddFormat(format);
  for (std::list<Operator>* list : {&registry.current, &registry.replaced}) {
    for (Operator& op : *list) {
      for (Field& field : op.fields) {
        if (field.aspect == Field::kFormat) OfferFormats(field);
      }
    }
  }
}

}  // namespace lanefuzz
