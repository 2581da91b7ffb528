// tools/bench throughput
#include <fmt/core.h>

#include <map>
#include <sstream>

#include "fuzz/campaign/engine.h"
#include "testers/case/validity.h"
#include "testers/text/case_line.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/bench.h"
#include "tools/benchmarks/plain_instance.h"
#include "tools/benchmarks/run.h"
#include "tools/benchmarks/statistics.h"

namespace lanefuzz::bench {
namespace {

using namespace std::chrono_literals;

constexpr int kRepetitions = 3;
constexpr const char* kPlugin = "bazel-bin/kernels/builtin/builtin.libfuzzer.so";

struct Subject {
  const char* kernels;
  const char* line;
};

// Each case has a tail, and runs on the AVX2 kernels for f32 and for one other type.
constexpr Subject kSubjects[] = {
    {"f32-fully_connected-6x16-avx2 qs8-fully_connected-4x16-avx2",
     "fully_connected batch=7 input_channels=34 output_channels=21"},
    {"f32-conv_hwc2chw-6x16-avx2 f16-conv_hwc2chw-6x16-avx2",
     "conv_hwc2chw input=7x9 input_channels=3 output_channels=9 kernel=3x3 stride=2x2 "
     "padding=1,1,1,1"},
    {"f32-depthwise_conv-c16-avx2 qu8-depthwise_conv-c16-avx2",
     "depthwise_conv input=5x6 channels=19 kernel=3x3 padding=1,1,1,1"},
    {"f32-max_pool-c16-avx2 u8-max_pool-c32-avx2",
     "max_pool input=7x8 channels=35 kernel=3x3 stride=2x2 padding=1,1,1,1"},
    {"f32-conv-6x16-avx2 qu8-conv-4x16-avx2",
     "conv input=3x4 input_channels=5 output_channels=9 kernel=3x3 padding=1,1,1,1"},
    {"f32-deconv-6x16-avx2 qu8-deconv-4x16-avx2",
     "deconv input=3x4 input_channels=5 output_channels=9 kernel=3x3 padding=1,1,1,1"},
    {"f32-avg_pool-c16-avx2 qu8-avg_pool-c16-avx2",
     "avg_pool input=5x6 channels=19 kernel=3x3 padding=1,1,1,1"},
    {"f32-add-c8-avx2 qs8-add-c8-avx2", "add shape=5x29x35 shape2=29x35"},
    {"f32-mul-c8-avx2 qs8-mul-c8-avx2", "mul shape=5x29x35 shape2=29x35"},
    {"f32-softmax-c8-avx2 qu8-softmax-c8-avx2", "softmax batch=5 channels=1001"},
};

struct Row {
  std::string name;  // of the kernel
  std::string line;
};

// Seconds for each case.
struct Pace {
  double total = 0, kernel = 0;
};

// The target that campaigns run, under libFuzzer. It is fed the case under ever new seeds, so that
// no data and no reference is used twice.
double TimeOurs(const Backend& backend, const Kernel& kernel, Case c, double seconds) {
  const Engine engine{.target = "bazel-bin/fuzz/libfuzzer_target", .plugin = kPlugin};
  EngineRun run(engine, backend, {kernel.op, "", kernel.name()});
  SharedJob& shared = run.shared();
  for (Input& input : shared.first_inputs.inputs) {
    c.setups[0].Set(fields::kSeed, static_cast<int32_t>(shared.first_inputs.count++));
    input.Assign(Encode(c));
  }
  if (kernel.Fit(Decode(*c.op, Encode(c))) != c)
    throw std::runtime_error("the fuzz target would alter " + FormatCase(c));
  shared.case_limit = shared.first_inputs.required = shared.first_inputs.count;
  shared.time_limit = std::chrono::duration_cast<SharedJob::Clock::duration>(seconds * 1s);
  const TemporaryFolder work;
  run.Fuzz(work.path(), 1);
  while (shared.state == SharedJob::kRunning && !run.process().Wait(10ms)) {
  }
  if (shared.state != SharedJob::kFinished || shared.kernels[0].cases != shared.cases)
    throw std::runtime_error("the fuzz target did not pass every case:\n" + run.log().Tail());
  return SharedJob::Clock::duration(shared.elapsed) / 1.0s / static_cast<double>(shared.cases);
}

Pace TimeUsual(const Kernel& kernel, const Case& c, double seconds) {
  const Outcome outcome = Run({"bazel-bin/tools/benchmarks/baseline/fuzz_target", "-verbosity=0",
                               "-print_funcs=0", "-detect_leaks=0", "-ignore_remaining_args=1",
                               kPlugin, kernel.name(), FormatCase(c), std::to_string(seconds)});
  Pace pace;
  std::istringstream(std::string(Split(Trimmed(outcome.Checked()), '\n').back())) >> pace.total >>
      pace.kernel;
  return pace;
}

}  // namespace

Figures Throughput(const Options& options) {
  std::vector<Row> rows;
  for (const auto& [kernels, line] : kSubjects) {
    for (const std::string_view name : Words(kernels)) rows.push_back({std::string(name), line});
  }
  const Backend backend({"bazel-bin/testers/worker/worker", kPlugin});

  fmt::print("{:32} {:>6} {:>19} {:>19} {:>6}\n", "kernel", "work", "cases/s (in kernel)",
             "usual (in kernel)", "ratio");
  std::vector<double> ratios, rates, shares;
  for (const Row& row : options.Choose(rows)) {
    const Kernel& kernel = KernelNamed(backend.kernels(), row.name);
    const Case c = ParseCase(fmt::format("{} type={}", row.line, Split(row.name, '-')[0]));
    std::vector<double> our_times, usual_times, kernel_times;
    for (int i = 0; i < kRepetitions; ++i) {
      our_times.push_back(TimeOurs(backend, kernel, c, options.seconds));
      const Pace pace = TimeUsual(kernel, c, options.seconds);
      usual_times.push_back(pace.total);
      kernel_times.push_back(pace.kernel);
    }
    const double ours = Median(our_times), usual = Median(usual_times);
    const double in_kernel = Median(kernel_times);
    ratios.push_back(usual / ours);
    rates.push_back(1 / ours);
    shares.push_back(in_kernel / ours);
    fmt::print("{:32} {:6.0f} {:13.0f} ({:2.0f}%) {:13.0f} ({:2.0f}%) {:5.1f}x\n", row.name,
               Measure(c).work, 1 / ours, 100 * in_kernel / ours, 1 / usual,
               100 * in_kernel / usual, ratios.back());
  }
  return {{"ratio", GeometricMean(ratios)},
          {"worst", *std::min_element(ratios.begin(), ratios.end())},
          {"cases_per_second", std::round(GeometricMean(rates))},
          {"kernel_share", GeometricMean(shares)}};
}

}  // namespace lanefuzz::bench
