#include "testers/case/operand.h"

#include <cmath>
#include <vector>

#include "testers/case/bad_input.h"

namespace lanefuzz {
namespace {

struct FormatTable {
  std::vector<const Format*> rows;
  std::vector<std::string_view> choices = {"auto"};
};

FormatTable& TheFormats() {
  // Never destroyed: a kernel may call exit at any time.
  static FormatTable& table = *[] {
    auto* made = new FormatTable;
    for (const Format* format : reference::BuiltInFormats()) {
      made->rows.push_back(format);
      made->choices.push_back(format->name);
    }
    return made;
  }();
  return table;
}

}  // namespace

double Operand::Within(double value, const Format& stored) const {
  if (Takes(value)) return value;
  int exponent = 0;
  const double share = std::isfinite(value) ? std::abs(std::frexp(value, &exponent)) - 0.5 : 0;
  const double inset = std::max(share, 0.0) * (most - least);
  const double inside = stored.Nearest(value > most ? most - inset : least + inset);
  // An end of the range may round to a value outside it.
  return Takes(inside) ? inside : stored.Nearest((least + most) / 2);
}

std::span<const Format* const> Formats() { return TheFormats().rows; }

const Format& FindFormat(std::string_view name) {
  const FormatTable& table = TheFormats();
  const auto found = std::ranges::find(table.rows, name, &Format::name);
  if (found != table.rows.end()) return **found;
  throw UnknownName("format", name, {table.choices.begin() + 1, table.choices.end()});
}

void AddFormat(const Format& format) {
  FormatTable& table = TheFormats();
  const auto same = std::ranges::find(table.rows, format.name, &Format::name);
  if (same != table.rows.end()) {
    *same = &format;
    return;
  }
  table.rows.push_back(&format);
  table.choices.push_back(format.name);
}

void OfferFormats(Field& field) {
  field.choices = TheFormats().choices;
  field.usual = field.fuzz_max = field.limit = static_cast<int32_t>(Formats().size());
}

}  // namespace lanefuzz
