// A fuzz target on its own, with its kernels and known bugs linked in. It dies at the first failure
// that is not known, and its log is all that a fuzzing service keeps of the reason.

#include <fmt/core.h>
#include <sanitizer/common_interface_defs.h>

#include <cstdlib>

#include "fuzz/target/entry.h"
#include "fuzz/target/target.h"
#include "fuzz/triage/describe.h"
#include "fuzz/triage/known_bugs.h"
#include "testers/case/random.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"

// From the kernels, and from settings.sh.
extern "C" void lanefuzz_plugin(const lf_host* host);
extern "C" const char lanefuzz_op[], lanefuzz_backend[], lanefuzz_known_bugs[];

namespace lanefuzz {
namespace {

// A kernel that sleeps gets twice this, which is still within a service's 25 s.
constexpr std::chrono::seconds kPatience{2};

SharedJob shared;
Target* target = nullptr;

// Those of other backends must not hide a failure, however wide their globs are.
std::string KnownBugs() {
  const std::string_view backend = lanefuzz_backend;
  std::string text;
  size_t count = 0;
  for (const KnownBug& bug : ParseKnownBugs(lanefuzz_known_bugs, "known bugs", backend)) {
    if (!bug.IsABug() || bug.scope.op->name != lanefuzz_op) continue;
    if (++count > SharedJob::kMaxScopes)
      throw BadInput("over {} known bugs", SharedJob::kMaxScopes);
    fmt::print(stderr, "lanefuzz: passing over the known bug {}\n", bug.name);
    text += FormatKnownBug(bug);
  }
  return text;
}

// ClusterFuzz cuts a longer key off, kind and all.
std::string GroupKey(const Failure& failure) {
  constexpr size_t kLongest = 69;
  std::string key = fmt::format("{}/{}", failure.kernel, NameOf(failure.verdict.kind));
  if (key.size() <= kLongest) return key;
  const std::string tail =
      fmt::format("~h{:08x}/{}", Hash(failure.kernel) >> 32, NameOf(failure.verdict.kind));
  return key.substr(0, kLongest - tail.size()) + tail;
}

// ClusterFuzz groups by the key and the two frames that follow it: always this one and Report.
[[gnu::noinline, clang::disable_tail_calls]] void PrintGroup(const Failure& failure) {
  // OSS-Fuzz takes no assertion for a security bug. These are its ratings of ASan's overflows.
  if (failure.verdict.kind == Kind::kBadWrite) fmt::print(stderr, "FuzzerSecurityIssueHigh\n");
  if (failure.verdict.kind == Kind::kBadRead) fmt::print(stderr, "FuzzerSecurityIssueMedium\n");
  fmt::print(stderr, "ASSERT FAILED: FuzzerHash={}\n", GroupKey(failure));
  __sanitizer_print_stack_trace();
}

[[gnu::noinline, clang::disable_tail_calls]] void Report(const Failure& failure, bool grouped) {
  fmt::print(stderr, "\n{}{}", DescribeFailure(failure), Labelled("case", FormatCase(failure.c)));
  if (grouped) PrintGroup(failure);
}

// Leaving the kernel hands the signal to the engine, which saves the input.
[[noreturn]] void Fail(const Failure& failure) {
  activity.function = nullptr;
  shared.kernel_number = 0;
  Report(failure, true);
  std::abort();
}

}  // namespace

const Operator* StartTarget() {
  SetPatience(kPatience);
  try {
    Plugin plugin = LoadPlugin(lanefuzz_plugin);  // which may declare the operator
    shared.op.Assign(FindOperator(lanefuzz_op).name);
    shared.kernel_glob.Assign("*");
    shared.scopes.Assign(KnownBugs());
    target = new Target(shared, std::move(plugin.kernels), FeedEngine);
  } catch (const BadInput& error) {
    fmt::print(stderr, "lanefuzz: {}\n", error.what());
    std::exit(2);
  }
  DeferToRuntime();
  return &target->op();
}

bool RunTarget(std::string_view input) {
  // Only now, so that it takes the signals over from the engine.
  [[maybe_unused]] static const bool installed =
      (InstallSentinel([](const Verdict& v) { Fail(target->Interrupted(v)); }), true);
  if (const std::optional<Failure> failure = target->Run(input)) Fail(*failure);
  return true;
}

}  // namespace lanefuzz

// Every sanitizer ends a report with this call. A report from inside a kernel keeps its own group,
// and with it the service's rating of its severity. One from outside, as when MSan sees an output
// being compared, has the same stack for every kernel.
extern "C" void __sanitizer_report_error_summary(const char* summary) {
  using namespace lanefuzz;
  fmt::print(stderr, "{}\n", summary);
  if (shared.kernel_number == 0) return;
  const Verdict verdict{
      .kind = Kind::kSanitizer, .summary = "see the report above", .setup = activity.setup};
  Report(target->Interrupted(verdict), activity.function == nullptr);
}
