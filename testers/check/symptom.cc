#include "testers/check/symptom.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>

#include "testers/case/bad_input.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

using Texts = std::vector<std::string>;

struct SymptomPart {
  std::string_view name;
  Texts (*texts)(const Symptom&);  // a glob must match one of them
  std::span<const std::string_view> choices = {};
};

template <auto kMember>
Texts TextPart(const Symptom& symptom) {
  return {symptom.*kMember};
}

template <auto kMember, auto& kNames>
Texts ChoicePart(const Symptom& symptom) {
  return {std::string(kNames[static_cast<int>(symptom.*kMember)])};
}

constexpr SymptomPart kSymptomParts[] = {
    {"buffer", TextPart<&Symptom::buffer>},
    {"side", ChoicePart<&Symptom::side, kSideNames>, kSideNames},
    {"value", ChoicePart<&Symptom::value, kWrongValueNames>, kWrongValueNames},
    {"got", TextPart<&Symptom::got>},
    {"error", TextPart<&Symptom::error>},
    {"call", TextPart<&Symptom::call>},
    {"module", [](const Symptom& s) { return Texts{s.site.module}; }},
    {"function", [](const Symptom& s) { return Texts{s.site.function}; }},
    {"register", [](const Symptom& s) { return s.registers; }},
    {"message", TextPart<&Symptom::message>},
};

size_t FindSymptomPart(std::string_view name) {
  std::vector<std::string_view> names;
  for (const SymptomPart& part : kSymptomParts) {
    if (part.name == Lowercase(name)) return names.size();
    names.push_back(part.name);
  }
  throw UnknownName("part of a symptom", name, names);
}

bool GlobMatchesAny(const std::string& glob, const auto& texts) {
  return std::any_of(texts.begin(), texts.end(), [&](std::string_view text) {
    return text == glob || (!text.empty() && MatchesGlob(glob, std::string(text)));
  });
}

}  // namespace

WrongValue ClassOfWrongValue(double value, double low, double high, bool unwritten, bool slight) {
  if (unwritten) return WrongValue::kUnwritten;
  if (std::isnan(value)) return WrongValue::kNan;
  const bool finite_is_due = low < high || (low == high && std::isfinite(low));
  if (std::isinf(value) && finite_is_due) return WrongValue::kInfinite;
  if (std::isfinite(value) && !finite_is_due) return WrongValue::kFinite;
  return slight ? WrongValue::kRounding : WrongValue::kOther;
}

void SymptomPattern::Parse(std::string_view text) {
  const size_t first = globs_.size();
  for (const std::string_view word : Words(text)) {
    const std::string_view name = word.substr(0, word.find('='));
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    if (!name.empty() && name != word && std::all_of(name.begin(), name.end(), is_letter)) {
      globs_.push_back({FindSymptomPart(name), std::string(word.substr(name.size() + 1))});
    } else if (globs_.size() > first) {
      globs_.back().text.append(globs_.back().text.empty() ? "" : " ").append(word);
    } else {
      throw BadInput("a symptom reads like 'side=after buffer=input', not {}", Quoted(text));
    }
  }
  for (const auto& [index, glob] : globs_) {
    const SymptomPart& part = kSymptomParts[index];
    if (glob.empty()) throw BadInput("{} has no value", Quoted(part.name));
    if (!part.choices.empty() && !GlobMatchesAny(glob, part.choices))
      throw UnknownName(part.name, glob, {part.choices.begin() + 1, part.choices.end()});
  }
}

std::string SymptomPattern::Format() const {
  std::string text;
  for (const auto& [part, glob] : globs_)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", kSymptomParts[part].name, glob);
  return text;
}

bool SymptomPattern::Matches(const Symptom& symptom) const {
  return std::all_of(globs_.begin(), globs_.end(), [&](const Glob& glob) {
    return GlobMatchesAny(glob.text, kSymptomParts[glob.part].texts(symptom));
  });
}

}  // namespace lanefuzz
