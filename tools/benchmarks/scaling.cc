// tools/bench scaling
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "fuzz/report/json.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/bench.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace {

constexpr const char* kProgram = "bazel-bin/tools/cli/lanefuzz";
// The second layer of MobileNet v1.
constexpr const char* kLayer =
    "depthwise_conv input=112x112 channels=32 kernel=3x3 padding=1,1,1,1";

// The system keeps only the largest of all descendants, so this must come first, in rising order.
void MeasureRepro(int batch, Figures& figures) {
  const std::string line = fmt::format("{} batch={}", kLayer, batch);
  // A worker's child holds the tensors and outlives it. It counts only if we wait for it.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const Stopwatch stopwatch;
  Run({kProgram, "repro", line}).Checked();
  const double seconds = stopwatch.Seconds();
  while (wait(nullptr) > 0) {
  }
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto megabytes = static_cast<double>(usage.ru_maxrss >> 10);
  fmt::print("{:6.2f} s {:5.0f} MB  repro '{}'\n", seconds, megabytes, line);
  figures.emplace_back(fmt::format("repro_{}x_seconds", batch), seconds);
  figures.emplace_back(fmt::format("repro_{}x_megabytes", batch), megabytes);
}

double CasesPerSecond(int jobs, const Options& options) {
  const TemporaryFolder out;
  const Stopwatch stopwatch;
  Run({kProgram, "fuzz", "--jobs", std::to_string(jobs), "--seed", std::to_string(options.seed),
       "--time", std::to_string(options.seconds), "--out", out.path()})
      .Checked();
  const double seconds = stopwatch.Seconds();
  const double rate = ReportFromJson(ReadFile(out.path() / "report.json")).cases / seconds;
  fmt::print("{:8.0f} cases/s  fuzz --jobs {}\n", rate, jobs);
  return rate;
}

}  // namespace

Figures Scaling(const Options& options) {
  Figures figures;
  for (const int batch : {1, 10}) MeasureRepro(batch, figures);
  const double one_job = CasesPerSecond(1, options);
  figures.emplace_back("two_jobs", CasesPerSecond(2, options) / one_job);
  return figures;
}

}  // namespace lanefuzz::bench
