#include "tools/benchmarks/search.h"

#include <sys/wait.h>

#include "fuzz/report/json.h"
#include "testers/text/words.h"
#include "testers/worker/process.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/processor_time.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace fs = std::filesystem;
using namespace std::chrono_literals;

void Search::Watch(const std::function<bool(const Report&, Moment)>& is_enough) const {
  const TemporaryFolder out;
  const Log log;
  Command command{.arguments = build.CommandLine({"fuzz", "--no-seeds", "--no-known", "--jobs=1",
                                                  "--seed", std::to_string(seed), "--time",
                                                  std::to_string(seconds), "--out", out.path()}),
                  .output = log.fd(),
                  .stop_signal = SIGTERM};  // lets AFL++ free its shared memory
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  const Stopwatch stopwatch;
  Process fuzz(command);

  const fs::path file = out.path() / "report.json";
  for (std::string text;;) {
    const std::optional<int> status = fuzz.Wait(4ms);
    if (std::string now = fs::exists(file) ? ReadFile(file) : ""; now != text) {
      text = std::move(now);
      // Parsing would delay the look at the next.
      if (text.find(R"("case":)") == std::string::npos) continue;
      const Moment moment{stopwatch.Seconds(), ProcessorTimeOfTree(fuzz.id())};
      if (is_enough(ReportFromJson(text), moment)) return;
    }
    if (!status) continue;
    if (status == W_EXITCODE(2, 0) || status == W_EXITCODE(3, 0)) throw Refusal(log.Tail());
    if (status != W_EXITCODE(1, 0)) Outcome{*status, log.Tail()}.Checked();
    return;
  }
}

Search::Result Search::Run() const {
  Result result;
  Watch([&](const Report& report, Moment now) {
    if (result.failure.wall == kNever) result.failure = now;
    if (!report.findings.empty()) result.shrunk = report.findings[0].example.c;
    return result.shrunk || !shrinks;
  });
  return result;
}

std::optional<bool> BaselineFinds(const fs::path& plugin, const std::string& op, double seconds) {
  constexpr int kHasNoTest = 2;
  const Outcome outcome =
      Run({"bazel-bin/tools/benchmarks/baseline/tester", plugin, op, std::to_string(seconds)},
          20s + std::chrono::ceil<std::chrono::seconds>(seconds * 1s));
  if (outcome.status == W_EXITCODE(kHasNoTest, 0)) return std::nullopt;
  return outcome.status != 0;
}

const char* WordFor(std::optional<bool> found) {
  return !found ? "no test" : *found ? "found" : "missed";
}

void RequireQuietBaselines(double seconds) {
  for (const double time : {0.0, seconds}) {
    if (BaselineFinds("bazel-bin/kernels/builtin/builtin.libfuzzer.so", "", time) == true)
      throw std::runtime_error("a baseline tester fails kernels that have no fault");
  }
}

}  // namespace lanefuzz::bench
