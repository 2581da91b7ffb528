#include "fuzz/reproducer/test_source.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <set>

#include "testers/case/layout.h"
#include "testers/gtest/setup_members.h"
#include "testers/text/case_line.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr size_t kColumns = 100;

// Fills lines with `words`, each line starting with `indent`.
std::string Wrapped(const std::vector<std::string>& words, const std::string& indent) {
  std::string text, line = indent;
  for (const std::string& word : words) {
    if (line != indent && line.size() + 1 + word.size() > kColumns)
      text += std::exchange(line, indent) + "\n";
    line += (line != indent ? " " : "") + word;
  }
  return text + line + "\n";
}

// A backslash could join the next line to the comment.
std::string Comment(std::string text) {
  for (char& c : text) c = c < ' ' || c > '~' || c == '\\' ? ' ' : c;
  const std::vector<std::string_view> words = Words(text);
  return Wrapped({words.begin(), words.end()}, "// ");
}

std::string StringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text)
    literal += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return literal + "\"";
}

std::string CamelCase(std::string_view text) {
  std::string name;
  bool starts_word = true;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0) name += static_cast<char>(starts_word ? std::toupper(c) : c);
    starts_word = std::isalnum(c) == 0;
  }
  return name;
}

std::string Literal(double value) {
  if (std::isnan(value)) return "kNan";
  if (std::isinf(value)) return value < 0 ? "-kInf" : "kInf";
  const std::string text = FormatNumber(value);
  if (text == "-0") return "-0.0F";
  return text.find_first_of(".e") != std::string::npos ? text + "F" : text;
}

std::string ElementsInitializer(const Elements& elements, int64_t count) {
  const bool whole = std::ssize(elements) == count;
  std::vector<std::string> items;
  for (const auto& [index, value] : elements)
    items.push_back(whole ? Literal(value) : fmt::format("{{{}, {}}}", index, Literal(value)));
  std::string list = fmt::format("{}", fmt::join(items, ", "));
  if (list.size() > kColumns / 2) {
    for (std::string& item : items) item += ",";
    list = "\n" + Wrapped(items, std::string(10, ' ')) + std::string(6, ' ');
  }
  return whole ? "Values({" + list + "})" : "{" + list + "}";
}

std::string Initializer(const Case& c, size_t index, const Field& field) {
  const Settings& setup = c.setups[index];
  const std::string_view enum_name = FindMember(*c.op, field)->enum_name;
  if (field.syntax == Field::kElements)
    return ElementsInitializer(field.ElementsOf(setup), SpelledShape(c, index, field).Elements());
  if (field.syntax == Field::kChoice)
    return fmt::format("{}{}{}", enum_name,
                       enum_name.empty() ? "" : "::", FormatValue(field, setup));
  if (field.IsAutoClamp(field.Get(setup))) return field.Default() < 0 ? "kAutoMin" : "kAutoMax";
  if (field.Slots() == 1) return Literal(field.Get(setup));
  if (field.syntax == Field::kSides && field.Get(setup, kAutomaticSlot) != 0) return "kAutomatic";
  std::vector<std::string> slots;
  for (int slot = 0; slot < field.Slots(); ++slot) {
    const double value = field.Get(setup, slot);
    if (field.syntax == Field::kExtents) {
      if (value != 0) slots.push_back(Literal(value));
    } else if (field.syntax != Field::kSides || value != 0) {
      slots.push_back(fmt::format(".{} = {}", field.SlotName(slot), Literal(value)));
    }
  }
  return fmt::format("{{{}}}", fmt::join(slots, ", "));
}

// Empty if the case has a field that Setup lacks.
std::string SpellSetups(const Case& c) {
  if (!c.op->predates_marker) return "";
  std::string source = "const std::vector<Setup> kSetups = {\n";
  for (size_t i = 0; i < c.setups.size(); ++i) {
    source += "    {\n";
    for (const Field& field : c.op->fields) {
      if (field.IsDefault(c.setups[i])) continue;
      if (FindMember(*c.op, field) == nullptr) return "";
      source += fmt::format("        .{} = {},\n", field.name, Initializer(c, i, field));
    }
    source += "    },\n";
  }
  return source + "};\n";
}

std::string SpellLine(const Case& c) {
  std::string source = "constexpr char kCase[] =";
  const std::string line = FormatCase(c);
  const std::vector<std::string_view> words = Words(line);
  const std::string lines = Wrapped({words.begin(), words.end()}, std::string(7, ' '));
  for (const std::string_view part : Split(Trimmed(lines), '\n'))
    source += fmt::format("\n    \"{} \"", Trimmed(part));
  return source.erase(source.size() - 2) + "\";\n";
}

}  // namespace

std::string TestSource(const Regression& regression) {
  const Case& c = regression.c;
  const std::string setups = SpellSetups(c);
  std::string source = Comment(regression.symptom);
  if (!setups.empty()) source += "//\n" + Comment(FormatCase(c));
  source += "\n#include \"testers/gtest/regression.h\"\n\nnamespace lanefuzz {\nnamespace {\n\n";
  source += setups.empty() ? SpellLine(c) : setups;
  const std::string arguments =
      setups.empty() ? "kCase" : fmt::format("\"{}\", kSetups", c.op->name);
  std::set<std::string> names;
  for (const std::string& kernel : regression.kernels) {
    std::string name = CamelCase(kernel);
    while (!names.insert(name).second) name += "Too";  // kernels may differ in punctuation alone
    source += fmt::format(
        "\nTEST({}Regression, On{}) {{\n  {}({}, {});\n}}\n", CamelCase(c.op->name), name,
        regression.known_bug ? "ExpectKnownBug" : "ExpectPass", StringLiteral(kernel), arguments);
  }
  return source + "\n}  // namespace\n}  // namespace lanefuzz\n";
}

}  // namespace lanefuzz
