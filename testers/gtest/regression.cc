#include "testers/gtest/regression.h"

#include <cstdlib>

#include "testers/case/validity.h"
#include "testers/gtest/test_backend.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/triage/describe.h"

namespace lanefuzz {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr)
    throw BadInput("{} is not set; run this test through its build system", name);
  return value;
}

void Expect(bool to_fail, std::string_view kernel_name, std::string_view op,
            const std::vector<Setup>& setups) {
  const Case c{&FindOperator(op), setups};
  Validate(c);
  const std::string line = FormatCase(c);
  ASSERT_TRUE(ParseCase(line) == c) << "a field is set that " << op << " does not have";
  const Kernel* kernel = TestBackend().FindKernel(kernel_name);
  ASSERT_NE(kernel, nullptr) << "there is no kernel " << kernel_name;
  ASSERT_TRUE(kernel->op == c.op && kernel->declared.type == c.type())
      << kernel_name << " is not for " << line;
  if (!kernel->runnable()) GTEST_SKIP() << kernel->Exclusion(c);

  const Verdict verdict = TestBackend().Check(*kernel, c, {.thorough = true});
  ASSERT_FALSE(verdict.kind == Kind::kSkip)
      << kernel_name << " declines the case: " << verdict.summary;
  if (to_fail && !verdict.failed()) {
    FAIL() << "the bug is fixed: change ExpectKnownBug to ExpectPass\n" << Labelled("case", line);
  }
  if (!to_fail && verdict.failed())
    FAIL() << DescribeFailure({kernel->name(), c, verdict}) << Labelled("case", line);
}

}  // namespace

Backend& TestBackend() {
  static Backend backend({Variable("LANEFUZZ_WORKER"), Variable("LANEFUZZ_PLUGIN")});
  return backend;
}

void ExpectPass(std::string_view kernel, std::string_view op, const std::vector<Setup>& setups) {
  Expect(false, kernel, op, setups);
}

void ExpectKnownBug(std::string_view kernel, std::string_view op,
                    const std::vector<Setup>& setups) {
  Expect(true, kernel, op, setups);
}

}  // namespace lanefuzz
