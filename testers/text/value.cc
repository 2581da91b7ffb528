#include "testers/text/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "testers/case/bad_input.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

bool IsWhole(double value) { return std::abs(value) <= 0x1p32 && value == std::floor(value); }

double ParseDouble(std::string_view text) {
  const std::string terminated(text);
  char* end = nullptr;
  const double value = std::strtod(terminated.c_str(), &end);
  if (text.empty() || end != terminated.c_str() + text.size())
    throw BadInput("{} is not a number", Quoted(text));
  return value;
}

char Separator(const Field& field) {
  return field.syntax == Field::kSize || field.syntax == Field::kExtents ? 'x' : ',';
}

// Whether the keyword stands for the default of a single slot.
bool NamesDefault(const Field& field) { return !field.keyword.empty() && field.Slots() == 1; }

void RequireInRange(const Field& field, double value) {
  if (field.syntax == Field::kScale) {
    if (!(value >= field.least && value <= field.most))
      throw BadInput("a scale is from 2^-40 to 2^40");
  } else if (field.syntax == Field::kReal) {
    if (!(value >= field.least && value <= field.most))
      throw BadInput("{} is not from {} to {}", FormatNumber(value), field.least, field.most);
  } else if (field.syntax == Field::kClamp) {
    if (std::isnan(value)) throw BadInput("a clamp cannot be nan");
  } else {
    // 0 stands for a keyword or for no axis, and is not typed as a number.
    const bool zero_is_special =
        field.syntax == Field::kExtents || (NamesDefault(field) && field.Default() == 0);
    const int32_t min = field.Has(Field::kMayBeEmpty) ? 0 : zero_is_special ? 1 : field.min;
    if (!IsWhole(value) || value < min || value > field.limit) {
      throw BadInput("{} is not a whole number from {} to {}", FormatNumber(value), min,
                     field.limit);
    }
  }
}

Elements ParseElements(std::string_view text) {
  Elements elements;
  const bool indexed = text.find(':') != std::string_view::npos;
  for (const std::string_view item : Split(text, ',')) {
    if (!indexed) {
      elements.push_back({std::ssize(elements), ParseNumber(item)});
      continue;
    }
    const std::vector<std::string_view> parts = Split(item, ':');
    if (parts.size() != 2) throw BadInput("give every element an index, or none");
    const double index = ParseDouble(parts[0]);
    if (!IsWhole(index) || index < 0) throw BadInput("{} is not an index", Quoted(parts[0]));
    elements.push_back({static_cast<int64_t>(index), ParseNumber(parts[1])});
  }
  return elements;
}

// One number serves both axes, and an axis's serves both of its sides.
std::vector<std::string_view> SlotTexts(const Field& field, std::string_view text) {
  const bool takes_x = Separator(field) == 'x' || field.syntax == Field::kSides;
  std::vector<std::string_view> parts =
      Split(text, takes_x && text.find(',') == std::string_view::npos ? 'x' : ',');
  if (field.syntax != Field::kSize && field.syntax != Field::kSides) return parts;
  if (parts.size() == 1) parts = {parts[0], parts[0]};
  if (parts.size() == 2 && field.syntax == Field::kSides)
    parts = {parts[0], parts[1], parts[0], parts[1]};
  return parts;
}

// What NumPy, PyTorch and C call the types, each with those of ours that it may mean.
constexpr std::pair<std::string_view, std::string_view> kUsualNames[] = {
    {"float32 fp32 float single", "f32"},
    {"float16 fp16 half", "f16"},
    {"bfloat16 bfloat", "bf16"},
    {"int8 i8 qint8 int8_t", "qs8 qc8 s8"},
    {"uint8 quint8 uint8_t", "qu8 u8"},
    {"int32 i32 qint32 int32_t", "s32"},
    {"yes on 1", "true"},
    {"no off 0", "false"}};

double ParseChoice(const Field& field, std::string_view text) {
  const auto position = [&](std::string_view name) {
    return static_cast<size_t>(std::ranges::find(field.choices, name) - field.choices.begin());
  };
  if (position(text) < field.choices.size()) return static_cast<double>(position(text));
  for (const auto& [usual, ours] : kUsualNames) {
    if (std::ranges::count(Words(usual), text) == 0) continue;
    std::vector<std::string_view> meant = Words(ours);
    std::erase_if(meant, [&](auto name) { return position(name) == field.choices.size(); });
    if (meant.size() == 1) return static_cast<double>(position(meant[0]));
    if (meant.size() > 1) {
      throw BadInput("{} could be {}; those that start with q have a scale and a zero point",
                     Quoted(text), fmt::join(meant, " or "));
    }
  }
  throw UnknownName("value", text, {field.choices.begin(), field.choices.end()});
}

void ParseSlots(const Field& field, std::string_view text, Settings& setup) {
  const std::vector<std::string_view> parts = SlotTexts(field, text);
  const int count = static_cast<int>(parts.size());
  const int slots = field.NumberSlots();
  const bool is_list = field.syntax == Field::kExtents || field.syntax == Field::kAxes;
  if (is_list ? count > slots : count != slots) throw BadInput("expected {}", SyntaxOf(field));
  for (int slot = 0; slot < count; ++slot) {
    const double value = ParseSlot(field, slot, parts[slot]);
    if (field.syntax != Field::kChoice) RequireInRange(field, value);
    field.Set(setup, slot, value == 0 && field.Has(Field::kMayBeEmpty) ? field.Empty() : value);
  }
  if (field.syntax == Field::kRange && field.IsDefault(setup)) throw BadInput("the range is empty");
}

}  // namespace

std::string FormatNumber(double value) {
  if (std::isnan(value)) return "nan";
  return IsWhole(value) ? fmt::format("{:.0f}", value)
                        : fmt::format("{}", static_cast<float>(value));
}

double ParseNumber(std::string_view text) {
  const double value = ParseDouble(text);
  if (std::isnan(value)) return kNan;
  if (IsWhole(value)) return value;
  const float rounded = std::strtof(std::string(text).c_str(), nullptr);
  if (std::isinf(rounded) && text.find("inf") == std::string_view::npos) {
    throw BadInput("{} is too large for a float", Quoted(text));
  }
  return rounded;
}

std::string FormatSlot(const Field& field, int slot, double value) {
  if (field.syntax == Field::kChoice) return std::string(field.choices[static_cast<size_t>(value)]);
  if (field.IsAutoClamp(value)) return "auto";
  if (field.syntax == Field::kAxes && value == kNoAxis) return "none";
  return NamesDefault(field) && value == field.Default(slot) ? std::string(field.keyword)
                                                             : FormatNumber(value);
}

double ParseSlot(const Field& field, int slot, std::string_view text) {
  if (NamesDefault(field) && text == field.keyword) return field.Default(slot);
  if (field.syntax == Field::kAxes && (text == "none" || text == field.keyword)) return kNoAxis;
  if (field.syntax == Field::kClamp && text == "auto") return -field.Default();
  if (field.syntax == Field::kChoice) return ParseChoice(field, text);
  const double value = field.IsReal() ? ParseNumber(text) : ParseDouble(text);
  if (field.IsAutoClamp(value)) throw BadInput("no output can meet this clamp");
  if (!field.IsReal() && !IsWhole(value))
    throw BadInput("{} is not a whole number from {} to {}", Quoted(text), field.min, field.limit);
  return value;
}

std::string FormatValue(const Field& field, const Settings& setup, int64_t elements) {
  const bool by_keyword = field.syntax == Field::kSides
                              ? field.Get(setup, kAutomaticSlot) != 0
                              : !field.keyword.empty() && field.IsDefault(setup);
  if (by_keyword) return std::string(field.keyword);
  std::vector<std::string> parts;
  if (field.syntax == Field::kElements) {
    const bool whole = std::ssize(field.ElementsOf(setup)) == elements;
    for (const auto& [index, value] : field.ElementsOf(setup)) {
      parts.push_back(whole ? FormatNumber(value)
                            : fmt::format("{}:{}", index, FormatNumber(value)));
    }
  }
  for (int slot = 0; slot < field.NumberSlots(); ++slot) {
    const double value = field.Get(setup, slot);
    if (field.syntax == Field::kExtents && value == 0) continue;
    if (field.syntax == Field::kAxes && value == kNoAxis) continue;
    parts.push_back(FormatSlot(field, slot, field.IsEmpty(value) ? 0 : value));
  }
  return fmt::format("{}", fmt::join(parts, std::string(1, Separator(field))));
}

void ParseValue(const Field& field, std::string_view text, Settings& setup) {
  field.Reset(setup);
  if (!field.keyword.empty() && text == field.keyword) {
    if (field.syntax == Field::kSides) field.Set(setup, kAutomaticSlot, 1);
  } else if (field.syntax == Field::kElements) {
    field.ElementsOf(setup) = ParseElements(text);
  } else if (field.syntax != Field::kSides || (text != "none" && text != "valid")) {
    ParseSlots(field, text, setup);
  }
}

std::string SyntaxOf(const Field& field) {
  // In the order of Field::Syntax.
  static constexpr std::string_view kForms[] = {
      "N",    "",          "HxW",  "top,right,bottom,left",         "begin,end", "AxBx...",
      "REAL", "REAL|auto", "REAL", "V,V,...|I:V,I:V,...|@FILE.npy", "A,B,..."};
  if (field.syntax == Field::kChoice) return fmt::format("{}", fmt::join(field.choices, "|"));
  return fmt::format("{}{}{}", kForms[field.syntax], field.keyword.empty() ? "" : "|",
                     field.keyword);
}

}  // namespace lanefuzz
