#include "testers/declared/declaration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "testers/operators/registry.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr size_t kLongestName = 48, kLongestDeclarations = 1 << 16, kLargestBlock = 4096;

std::string& AllDeclarations() {
  static std::string& all = *new std::string;
  return all;
}

// One column of a declaration's line.
std::string Column(const char* text) {
  std::string column = Lowercase(text != nullptr ? text : "");
  std::ranges::replace_if(
      column, [](char c) { return kSpaces.find(c) != std::string_view::npos; }, ' ');
  return column;
}

void Remember(const std::string& line) {
  if (("\n" + AllDeclarations()).find("\n" + line + "\n") != std::string::npos) return;
  if (AllDeclarations().size() + line.size() >= kLongestDeclarations)
    throw BadInput("the declarations are longer than {} bytes", kLongestDeclarations);
  AllDeclarations() += line + "\n";
}

Operator& DeclareOperator(const std::string& line) {
  const std::vector<std::string_view> columns = Split(line, '\t');
  try {
    Operator op = ParseOperator(columns[1], columns[2], columns[3], columns[4], columns[5]);
    Remember(op.declaration = line);
    return Register(std::move(op));
  } catch (const BadInput& error) {
    throw BadInput("operator {}: {}", Quoted(columns[1]), error.what());
  }
}

Format ParseFormat(const std::vector<std::string_view>& columns) {
  const double block = ParseNumber(columns[2]), bytes = ParseNumber(columns[3]);
  if (std::min(block, bytes) < 1 || std::max(block, bytes) > kLargestBlock)
    throw BadInput("a block has 1 to {0} elements and 1 to {0} bytes", kLargestBlock);
  Format format{.name = RequireName("format", columns[1]),
                .bytes = static_cast<size_t>(bytes),
                .block = static_cast<int64_t>(block),
                .scales = Format::kInBlocks,
                // Where the plug-in is not loaded, only a block's bytes are of use.
                .decode = [](const void*, double*, double*) {}};
  const std::vector<std::string_view> scales = Words(columns[4]);
  if (scales.size() > format.block_scales.size())
    throw BadInput("it has more than {} scales", format.block_scales.size());
  for (size_t i = 0; i < scales.size(); ++i) {
    const std::vector<std::string_view> parts = Split(scales[i], '@');
    const Format& of_scale = FindFormat(parts[0]);
    const double offset = parts.size() == 2 ? ParseNumber(parts[1]) : -1;
    if (!of_scale.is_float() || !(offset >= 0 && offset + of_scale.bytes <= bytes) ||
        offset != std::floor(offset))
      throw BadInput("the scale {} is not a float within the block, as in f16@0",
                     Quoted(scales[i]));
    format.block_scales[i] = {&of_scale, static_cast<size_t>(offset)};
  }
  return format;
}

Format& DeclareFormat(const std::string& line) {
  static auto& formats = *new std::map<std::string, Format>;
  const std::vector<std::string_view> columns = Split(line, '\t');
  try {
    Format& format = formats.try_emplace(line, ParseFormat(columns)).first->second;
    if (format.name == "auto" || std::ranges::any_of(Formats(), [&](const Format* other) {
          return other->name == format.name && other->scales != Format::kInBlocks;
        }))
      throw BadInput("that name is taken");
    Remember(line);
    Register(format);
    return format;
  } catch (const BadInput& error) {
    throw BadInput("format {}: {}", Quoted(columns[1]), error.what());
  }
}

}  // namespace

Operator& Declare(const lf_operator& d) {
  return DeclareOperator(fmt::format("operator\t{}\t{}\t{}\t{}\t{}", Column(d.name),
                                     Column(d.fields), Column(d.operands), Column(d.conditions),
                                     Column(d.work)));
}

Format& Declare(const lf_format& d) {
  return DeclareFormat(fmt::format("format\t{}\t{}\t{}\t{}", Column(d.name), d.block_elements,
                                   d.block_bytes, Column(d.scales)));
}

const std::string& Declarations() { return AllDeclarations(); }

void Redeclare(std::string_view declarations) {
  for (const std::string_view line : Split(declarations, '\n')) {
    if (line.starts_with("operator")) DeclareOperator(std::string(line));
    if (line.starts_with("format")) DeclareFormat(std::string(line));
  }
}

std::string_view RequireName(std::string_view what, std::string_view name) {
  if (name.empty() || name.size() > kLongestName || name[0] < 'a' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string_view::npos) {
    throw BadInput("the {} {} is not a letter and then up to {} letters, digits and _", what,
                   Quoted(name), kLongestName - 1);
  }
  return Intern(std::string(name));
}

std::vector<std::string_view> Entries(std::string_view list) {
  std::vector<std::string_view> entries = Split(list, ';');
  std::ranges::transform(entries, entries.begin(), Trimmed);
  std::erase(entries, "");
  return entries;
}

}  // namespace lanefuzz
