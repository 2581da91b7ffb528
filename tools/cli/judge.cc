#include "tools/cli/judge.h"

#include <fmt/format.h>

#include "fuzz/report/picture.h"
#include "testers/case/layout.h"
#include "testers/check/given_output.h"

namespace lanefuzz {
namespace {

lf_contract NamedContract(const std::string& text, Subject& subject) {
  const Kernel* kernel = subject.backend().FindKernel(text);
  if (kernel != nullptr) return kernel->declared.contract;
  try {
    return AmendContract(kFrameworkContract, text);
  } catch (const BadInput& error) {
    throw BadInput("--contract names no kernel of {}, and: {}", subject.name(), error.what());
  }
}

// An output from elsewhere will hardly match values that we made up.
std::vector<std::string_view> GeneratedFields(const Case& c) {
  std::vector<std::string_view> names;
  for (const Field& field : c.op->fields) {
    if (!field.IsDefault(c.setups[0])) continue;
    const bool is_quantized = c.op->operands[field.operand].FormatIn(c.setups[0]).is_quantized();
    if (field.aspect == Field::kData ? SpelledShape(c, 0, field).rank > 0
                                     : field.aspect == Field::kStep && is_quantized)
      names.push_back(field.name);
  }
  return names;
}

}  // namespace

Judgement JudgeGivenOutput(const Options& options, Subject& subject, const Trial& trial) {
  const lf_contract contract = NamedContract(options.contract, subject);
  const Failure result{"the given output", trial.c,
                       JudgeOutputs({trial.c, trial.files, trial.outputs}, contract)};
  const std::string terms = Labelled("contract", FormatNumerics(contract));
  if (!result.verdict.failed()) {
    return {true,
            fmt::format("PASS {}{}\n{}", result.kernel,
                        result.verdict.weak ? " (weak: mostly clamped, equal or unchecked)" : "",
                        terms)};
  }
  const std::string generated = fmt::format("{}", fmt::join(GeneratedFields(trial.c), ", "));
  return {false, DescribeFailure(result) + terms +
                     Labelled("not given", generated.empty() ? "" : generated + ", so generated") +
                     TextPicture(result)};
}

}  // namespace lanefuzz
