#include "fuzz/reproducer/c_data.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "testers/case/layout.h"
#include "testers/check/problem.h"
#include "testers/tensor/element.h"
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

constexpr char kCheckOutput[] =
    R"(static void check_output(struct tensor t, const struct allowed* allowed, double load(const void*)) {
  for (size_t i = 0; element(t, i); i++) {
    const float value = load(element(t, i));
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

template <typename T>
T Read(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::string SpellElement(lf_element element, const std::byte* bytes) {
  if (element == LF_F32) return SpellFloat(Read<float>(bytes));
  if (element == LF_F16) return fmt::format("{:#06x}", Read<uint16_t>(bytes));
  if (element == LF_S32) return std::to_string(Read<int32_t>(bytes));
  return std::to_string(element == LF_U8 ? Read<uint8_t>(bytes) : Read<int8_t>(bytes));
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

Definition ElementArray(const std::string& name, lf_element element,
                        std::span<const std::byte> packed) {
  constexpr std::string_view kTypes[] = {"float", "uint16_t", "uint8_t", "int8_t", "int32_t"};
  std::vector<std::string> items;
  for (size_t at = 0; at < packed.size(); at += SizeOf(element))
    items.push_back(SpellElement(element, &packed[at]));
  return Array(kTypes[element], name, items);
}

// Adds the flags that it meets to `used`.
Definition AllowedArray(const std::string& name, const Expectation& expectation, uint8_t& used) {
  std::vector<std::string> items;
  for (const Allowed& a : expectation.allowed) {
    std::vector<std::string_view> flags;
    for (const auto& entry : kFlags) {
      if ((a.flags & entry.flag) != 0) flags.emplace_back(entry.name);
    }
    used |= a.flags;
    items.push_back(fmt::format("{{{}, {}{}{}}}", SpellFloat(a.low), SpellFloat(a.high),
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
      "struct allowed {{ float low, high;{}\n\n"
      "static int is_allowed(float value, struct allowed a) {{\n"
      "{}  return value >= a.low && value <= a.high;\n}}",
      constants.empty()
          ? " };"
          : fmt::format(" int flags; }};\nenum {{ {} }};", fmt::join(constants, ", ")),
      clauses);
}

}  // namespace

std::vector<Definition> CData(const Kernel& kernel, const Case& c) {
  Problem problem;
  problem.Prepare(c, kernel.weight_range);
  std::vector<Definition> arrays = {
      ElementArray("channel_scale_values", LF_F32,
                   std::as_bytes(std::span(problem.quantization(kWeights).channel_scales)))};
  uint8_t flags = 0;
  for (size_t i = 0; i < c.setups.size(); ++i) {
    for (const Role role : {kWeights, kBias, kInput, kInput2}) {
      arrays.push_back(ElementArray(transcriber::ArrayName(role, i), ElementOf(c.type(), role),
                                    problem.stage(i).packed[role]));
    }
    arrays.push_back(AllowedArray(transcriber::ArrayName(kOutput, i),
                                  problem.Expect(i, kernel.declared.contract), flags));
  }
  arrays.insert(arrays.begin(),
                {{"is_allowed", IsAllowedFunction(flags, problem.stage(0).operands.params)},
                 {"check_output", kCheckOutput}});
  return arrays;
}

}  // namespace lanefuzz
