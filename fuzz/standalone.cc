// A fuzz target on its own, with its kernels linked in. It aborts at the first failure.

#include <fmt/core.h>

#include <cstdlib>

#include "fuzz/entry.h"
#include "fuzz/target.h"
#include "testers/check/plugin.h"
#include "testers/check/sanitizer.h"
#include "testers/check/sentinel.h"
#include "testers/text/case_line.h"
#include "testers/triage/describe.h"

extern "C" void lanefuzz_plugin(const lf_host* host);

namespace lanefuzz {
namespace {

Target* target = nullptr;

[[noreturn]] void Report(const Failure& failure) {
  fmt::print(stderr, "{}{}", DescribeFailure(failure), Labelled("case", FormatCase(failure.c)));
  std::abort();
}

}  // namespace

const Operator* StartTarget() {
  static Board board;
  board.op.Assign(LANEFUZZ_OP);
  board.kernel_glob.Assign("*");
  SetSymbolizing(true);
  target = new Target(board, LoadPlugin(lanefuzz_plugin).kernels, FeedEngine);
  return &target->op();
}

void RunTarget(std::string_view input) {
  [[maybe_unused]] static const bool installed =
      (InstallSentinel([](const Verdict& v) { Report(target->Interrupted(v)); }), true);
  if (const std::optional<Failure> failure = target->Run(input)) Report(*failure);
}

}  // namespace lanefuzz
