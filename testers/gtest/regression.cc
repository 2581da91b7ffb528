#include "testers/gtest/regression.h"

#include <cstdlib>

#include "testers/case/validity.h"
#include "testers/check/failure.h"
#include "testers/gtest/setup_members.h"
#include "testers/gtest/test_backend.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr)
    throw BadInput("{} is not set; run this test through its build system", name);
  return value;
}

std::vector<std::string> WordsOfVariable(const char* name) {
  const char* value = std::getenv(name);
  const std::vector<std::string_view> words = Words(value != nullptr ? value : "");
  return {words.begin(), words.end()};
}

}  // namespace

Backend& TestBackend() {
  static Backend backend({.worker = Variable("LANEFUZZ_WORKER"),
                          .plugin = Variable("LANEFUZZ_PLUGIN"),
                          .launcher = WordsOfVariable("LANEFUZZ_RUN_UNDER"),
                          .emulated_cpus = WordsOfVariable("LANEFUZZ_EMULATED_CPUS")});
  return backend;
}

internal::Outcome internal::RunRegression(bool to_fail, std::string_view kernel_name,
                                          std::string_view op, const std::vector<Setup>& setups) {
  Case c{&FindOperator(op)};
  try {
    for (const Setup& setup : setups) c.setups.push_back(ToSettings(*c.op, setup));
  } catch (const BadInput& error) {
    return {Outcome::kFailed, error.what()};
  }
  Validate(c);
  return RunRegression(to_fail, kernel_name, FormatCase(c));
}

internal::Outcome internal::RunRegression(bool to_fail, std::string_view kernel_name,
                                          std::string_view line) {
  const Kernel* kernel = TestBackend().FindKernel(kernel_name);  // which may declare the operator
  const Case c = ParseCase(line);
  const auto fail = [&](const std::string& why) {
    return Outcome{Outcome::kFailed, fmt::format("{}\n{}", Trimmed(why), Labelled("case", line))};
  };
  if (kernel == nullptr) return fail(fmt::format("there is no kernel {}", kernel_name));
  if (!kernel->IsFor(c)) return fail(kernel->name() + " is for another operator or type");
  if (!kernel->runnable()) return {Outcome::kSkipped, kernel->Exclusion(c)};

  const Verdict verdict = TestBackend().Check(*kernel, c, {.thorough = true});
  if (verdict.kind == Kind::kSkip)
    return fail(kernel->name() + " declines the case: " + verdict.summary);
  if (verdict.failed() == to_fail) return {Outcome::kPassed};
  return fail(to_fail ? "the bug is fixed: change ExpectKnownBug to ExpectPass"
                      : DescribeFailure({kernel->name(), c, verdict}));
}

}  // namespace lanefuzz
