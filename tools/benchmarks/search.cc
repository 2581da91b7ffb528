#include "tools/benchmarks/search.h"

#include <sys/wait.h>

#include "fuzz/report/json.h"
#include "testers/text/words.h"
#include "testers/worker/process.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace fs = std::filesystem;
using namespace std::chrono_literals;

Search::Result Search::Run() const {
  const TemporaryFolder out;
  const Log log;
  Command command{{"bazel-bin/tools/cli/lanefuzz", "fuzz", "--no-seeds", "--no-known", "--jobs=1",
                   "--plugin", plugin, "--engine", engine, "--seed", std::to_string(seed), "--time",
                   std::to_string(seconds), "--out", out.path()}};
  if (!op.empty()) command.arguments.push_back("--op=" + op);
  if (!arch.empty()) command.arguments.push_back("--arch=" + arch);
  command.output = log.fd();
  command.stop_signal = SIGTERM;  // lets AFL++ free its shared memory
  const Stopwatch stopwatch;
  Process fuzz(command);

  // A campaign saves its report when a case fails, and again once that is shrunk.
  const fs::path file = out.path() / "report.json";
  Result result;
  std::string text;
  while (true) {
    const std::optional<int> status = fuzz.Wait(10ms);
    if (std::string now = fs::exists(file) ? ReadFile(file) : ""; now != text) {
      const Report report = ReportFromJson(text = std::move(now));
      if (!report.findings.empty()) result.shrunk = report.findings[0].example.c;
      if (result.shrunk || !report.unsorted.empty()) {
        result.seconds = std::min(result.seconds, stopwatch.Seconds());
        if (result.shrunk || !shrinks) return result;
      }
    }
    if (status) {
      Outcome{*status, log.Tail()}.Checked();
      return result;
    }
  }
}

std::optional<bool> BaselineFinds(const fs::path& plugin, const std::string& op) {
  constexpr int kHasNoTest = 2, kNothingRan = 3;
  const Outcome outcome = Run({"bazel-bin/tools/benchmarks/baseline/tester", plugin, op}, 20s);
  if (outcome.status == W_EXITCODE(kNothingRan, 0)) outcome.Checked();
  if (outcome.status == W_EXITCODE(kHasNoTest, 0)) return std::nullopt;
  return outcome.status != 0;
}

}  // namespace lanefuzz::bench
