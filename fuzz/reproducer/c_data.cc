#include "fuzz/reproducer/c_data.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "testers/check/compare.h"
#include "testers/text/words.h"
#include "testers/worker/transcriber.h"

namespace lanefuzz {
namespace {

using reference::Allowed;

constexpr size_t kColumns = 100;

// What a flag adds to the interval, as in IsAllowed. {0} and {1} are the bounds of the clamp.
constexpr struct {
  Allowed::Flag flag;
  const char* name;
  const char* clause;
} kFlags[] = {
    {Allowed::kNan, "OR_NAN", "isnan(value)) return 1;"},
    {Allowed::kSignedZero, "SIGNED_ZERO",
     "value == 0 && a.low <= 0 && a.high >= 0)\n    return !signbit(value) == !signbit(a.low);"},
    {Allowed::kFlushedBound, "OR_ZERO", "value == 0) return 1;"},
    {Allowed::kClampBound, "OR_CLAMP", "(value == {0} || value == {1})) return 1;"},
};

// A thorough runtime is told of each element, which it would otherwise take for a stray write.
constexpr std::string_view kAcceptChange = "    accept_change(element(t, i), t.element_size);\n";
constexpr char kCheckOutput[] =
    R"(static void check_output(struct tensor t, const struct allowed* allowed, double load(const void*)) {
  for (size_t i = 0; element(t, i); i++) {
    const double value = load(element(t, i));
    if (!is_allowed(value, allowed[i]))
      FAIL("output %zu is %.9g, not in [%.9g, %.9g]\n", i, value, allowed[i].low, allowed[i].high);
    accept_change(element(t, i), t.element_size);
  }
})";

std::string SpellFloat(float value) {
  if (!std::isfinite(value))
    return fmt::format("{}{}", std::signbit(value) ? "-" : "",
                       std::isnan(value) ? "NAN" : "INFINITY");
  const std::string digits = fmt::format("{}", value);
  if (digits.find_first_of(".e") != std::string::npos) return digits + "f";
  return digits == "-0" || std::abs(value) > 0x1p24F ? digits + ".0f" : digits;
}

std::string SpellBound(double value) {
  const auto single = static_cast<float>(value);
  return single == value ? SpellFloat(single) : fmt::format("{}", value);
}

// A float that C has no type for is spelled as its bits.
std::string SpellElement(const Format& format, const std::byte* bytes) {
  double value = 0;
  format.unpack(bytes, {&value, 1});
  if (!format.is_float()) return fmt::format("{:.0f}", value);
  if (format.c_type == "float") return SpellFloat(static_cast<float>(value));
  uint32_t bits = 0;
  std::memcpy(&bits, bytes, format.bytes);
  return fmt::format("{:#0{}x}", bits, 2 + 2 * format.bytes);
}

Definition Array(std::string_view type, const std::string& name,
                 const std::vector<std::string>& items) {
  std::string text = fmt::format("static const {} {}[] = {{", type, name);
  const std::string one_line = fmt::format("{}{}}};", text, fmt::join(items, ", "));
  if (one_line.size() <= kColumns) return {name, one_line};
  size_t column = kColumns;
  for (const std::string& item : items) {
    if (column + item.size() + 2 > kColumns) {
      text += "\n   ";
      column = 3;
    }
    text += " " + item + ",";
    column += item.size() + 2;
  }
  return {name, text + "\n};"};
}

Definition ElementArray(const std::string& name, const Format& format,
                        std::span<const std::byte> packed) {
  std::vector<std::string> items;
  for (size_t at = 0; at < packed.size(); at += format.bytes)
    items.push_back(SpellElement(format, &packed[at]));
  return Array(format.c_type, name, items);
}

// Adds the flags that it meets to `used`.
Definition AllowedArray(const std::string& name, std::span<const Allowed> allowed, uint8_t& used) {
  std::vector<std::string> items;
  for (const Allowed& a : allowed) {
    std::vector<std::string_view> flags;
    for (const auto& entry : kFlags) {
      if ((a.flags & entry.flag) != 0) flags.emplace_back(entry.name);
    }
    used |= a.flags;
    items.push_back(fmt::format("{{{}, {}{}{}}}", SpellBound(a.low), SpellBound(a.high),
                                flags.empty() ? "" : ", ", fmt::join(flags, " | ")));
  }
  return Array("struct allowed", name, items);
}

std::string IsAllowedFunction(uint8_t flags, const lf_params& params) {
  std::vector<std::string> constants;
  std::string clauses;
  for (const auto& [flag, name, clause] : kFlags) {
    if ((flags & flag) == 0) continue;
    constants.push_back(fmt::format("{} = {}", name, 1 << constants.size()));
    clauses += fmt::format("  if (a.flags & {} && ", name) +
               fmt::format(fmt::runtime(clause), SpellFloat(params.output_min),
                           SpellFloat(params.output_max)) +
               "\n";
  }
  return fmt::format(
      "/* What an output may be, given how the library is allowed to round. */\n"
      "struct allowed {{ double low, high;{}\n\n"
      "static int is_allowed(double value, struct allowed a) {{\n"
      "{}  return value >= a.low && value <= a.high;\n}}",
      constants.empty()
          ? " };"
          : fmt::format(" int flags; }};\nenum {{ {} }};", fmt::join(constants, ", ")),
      clauses);
}

}  // namespace

std::vector<Definition> CData(const Transcript& t, bool is_brief) {
  const Operator& op = *t.c.op;
  Problem problem;
  problem.Prepare(t.c, t.kernel->weight_range);
  std::vector<Definition> arrays;
  uint8_t flags = 0;
  for (size_t setup = 0; setup < t.allowed.size(); ++setup) {
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const std::string name = transcriber::ArrayName(op.operands[i], setup);
      const std::span scales = problem.quantization(i).channel_scales;
      if (!scales.empty() && setup == 0) {
        arrays.push_back(ElementArray(transcriber::ScalesName(op.operands[i]) + "_values",
                                      reference::kF32, std::as_bytes(scales)));
      }
      arrays.push_back(
          i < op.first_output
              ? ElementArray(name, problem.format(i).stored(), problem.tensor(setup, i).packed)
              : AllowedArray(name,
                             ExpectedOutput(op, problem.stage(setup), t.allowed[setup], i).allowed,
                             flags));
    }
  }
  arrays.insert(
      arrays.begin(),
      {{"is_allowed", IsAllowedFunction(flags, problem.stage(0).operands.params)},
       {"check_output", is_brief ? Replaced(kCheckOutput, kAcceptChange, "") : kCheckOutput}});
  return arrays;
}

}  // namespace lanefuzz
