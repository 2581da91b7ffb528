// Prints docs/fields.md from the tables of operators and formats.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "testers/operators/registry.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr std::string_view kIntroduction = R"(# Fields and formats

`bazel run //tools/manual:tables` prints this page from the code's own tables. [Cases](cases.md)
explains the lines that the fields go in.

A field marked • may change after `then`. One marked † reaches only a kernel whose domain names it.
An operand `X` of a case also has `X_alignment` and, unless it is an output, `X_data`. For
`weights`, those are `weight_alignment` and `weight_data`.
)";

std::string Cell(std::string_view text) { return Replaced(text, "|", "\\|"); }

std::string Row(const Field& field) {
  const std::string values = field.aspect == Field::kFormat
                                 ? "a [format](#formats)"
                                 : "`" + Replaced(SyntaxOf(field), "|", "`, `") + "`";
  return fmt::format("| `{}`{}{} | {} | `{}` | {} |", field.name,
                     field.Has(Field::kPerSetup) ? " •" : "", field.Has(Field::kOptIn) ? " †" : "",
                     values, FormatValue(field, Settings{}), Cell(field.help));
}

void PrintOperators() {
  fmt::print("\n## Operators\n\n| operator | `type` | operands |\n|---|---|---|\n");
  for (const Operator& op : Operators()) {
    std::vector<std::string_view> types, operands;
    for (const Type type : op.types) types.push_back(PresetOf(type).name);
    for (const Operand& operand : op.operands) operands.push_back(operand.name);
    fmt::print("| `{}` | {} | {} |\n", op.name, fmt::join(types, ", "), fmt::join(operands, ", "));
  }
}

// Operators that have a field in the very same form share its row.
void PrintFields() {
  std::map<std::pair<std::string_view, std::string>, std::vector<std::string_view>> owners;
  for (const Operator& op : Operators()) {
    for (const Field& field : op.fields) {
      if (field.aspect != Field::kData && field.aspect != Field::kAlignment &&
          field.tag != fields::kType.tag)
        owners[{field.name, Row(field)}].push_back(op.name);
    }
  }
  fmt::print(
      "\n## Fields\n\n| field | values | default | meaning | operators |\n|---|---|---|---|---|\n");
  for (const auto& [key, names] : owners) {
    fmt::print("{} {} |\n", key.second,
               std::ssize(names) == std::ranges::distance(Operators())
                   ? "all"
                   : fmt::format("{}", fmt::join(names, ", ")));
  }
}

void PrintFormats() {
  constexpr std::string_view kScales[] = {"none", "one, with a zero point", "one for each channel",
                                          "in each block"};
  fmt::print(
      "\n## Formats\n\n| format | elements in a block | its bytes | scales |\n|---|---|---|---|\n");
  for (const Format* format : Formats()) {
    const bool lie_apart =
        format == &reference::kQd8 || format == &reference::kQc4 || format == &reference::kQb4;
    fmt::print("| `{}` | {} | {} | {} |\n", format->name, format->block, format->bytes,
               lie_apart ? "in another operand" : kScales[format->scales]);
  }
}

}  // namespace
}  // namespace lanefuzz

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  fmt::print("{}", lanefuzz::kIntroduction);
  lanefuzz::PrintOperators();
  lanefuzz::PrintFields();
  lanefuzz::PrintFormats();
}
