#include "testers/check/given_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "testers/check/compare.h"
#include "testers/check/contract.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

void SetMember(std::string_view name, std::string_view text, lf_contract& contract) {
  const auto member = std::ranges::find(ContractMembers(), name, &ContractMember::name);
  if (member == ContractMembers().end()) {
    std::vector<std::string_view> names;
    for (const ContractMember& known : ContractMembers()) names.push_back(known.name);
    throw UnknownName("contract member", name, names);
  }
  const std::vector<std::string_view> choices = member->kind == ContractMember::kFlag
                                                    ? std::vector<std::string_view>{"false", "true"}
                                                    : member->choices;
  const auto choice = std::ranges::find(choices, text);
  if (!choices.empty() && choice == choices.end()) throw UnknownName(name, text, choices);
  const double value = choices.empty() ? ParseNumber(text) : choice - choices.begin();
  if (!(value >= member->least && value <= member->most))
    throw BadInput("{} must be from {} to {:g}", name, member->least, member->most);
  member->set(contract, value);
}

}  // namespace

lf_contract AmendContract(lf_contract contract, std::string_view text) {
  std::string plain = Replaced(Replaced(Plain(text), ",", " "), ";", " ");
  plain = fmt::format("{}", fmt::join(Words(plain), " "));
  plain = Replaced(Replaced(plain, " =", "="), "= ", "=");
  for (const std::string_view word : Words(plain)) {
    const size_t equals = word.find('=');
    SetMember(word.substr(0, equals), equals == word.npos ? "true" : word.substr(equals + 1),
              contract);
  }
  return contract;
}

std::string FormatNumerics(const lf_contract& contract) {
  std::vector<std::string> words;
  for (const ContractMember& member : ContractMembers()) {
    const double value = member.get(contract);
    if (value == 0 || !member.is_numeric) continue;
    words.push_back(member.kind == ContractMember::kFlag
                        ? std::string(member.name)
                        : fmt::format("{}={}", member.name,
                                      member.choices.empty()
                                          ? FormatNumber(value)
                                          : member.choices[static_cast<size_t>(value)]));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

Verdict JudgeOutputs(const CaseWithFiles& given, const lf_contract& contract) {
  const Operator& op = *given.c.op;
  if (!op.declaration.empty())
    throw BadInput("an output can be judged only for a built-in operator, and not {}", op.name);
  Problem problem;
  problem.Prepare(given.c);
  Verdict verdict{.weak = true};
  for (const auto& [key, elements] : given.outputs) {
    const Expectation& expectation = problem.Expect(key.first, contract);
    const ExpectedOutput expected(op, problem.stage(key.first), expectation.allowed, key.second);
    const Format& format = expected.operand.format->stored();
    std::vector<double> written;
    for (size_t n = 0; !elements.empty() && expected.IndexOf(n) < elements.size(); ++n) {
      const double value = elements[expected.IndexOf(n)].value;
      written.push_back(format.is_float() ? format.Nearest(value) : value);
    }
    verdict.setup = static_cast<int>(key.first);
    verdict.weak = verdict.weak && expectation.weak;
    Compare(written, expected, verdict);
    if (verdict.failed()) break;
  }
  return verdict;
}

}  // namespace lanefuzz
