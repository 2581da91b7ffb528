// tools/bench throughput
#include <fmt/core.h>

#include <map>
#include <sstream>

#include "fuzz/campaign/engine.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/campaign/tally.h"
#include "testers/case/types.h"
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

struct CaseOnKernels {
  const char* kernels;
  const char* line;
};

// Each case has a tail, and runs on the AVX2 kernels for f32 and for one other type.
constexpr CaseOnKernels kCases[] = {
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

// The usual fuzz target has no test for these, so they have no ratio.
constexpr CaseOnKernels kNewCases[] = {
    {"f32-fully_connected-q4_0-2x2-avx2",
     "fully_connected weight_type=q4_0 batch=7 input_channels=32 output_channels=21"},
    {"f32-matmul-6x16-avx2", "matmul shape=7x34 shape2=34x21"},
    {"f32-unary-swish-c8-avx2", "unary function=silu shape=5x1001"},
    {"f32-reduce-c16-avx2", "reduce shape=5x1001 axes=1"},
    {"f32-norm-c8-avx2", "norm shape=5x1001"},
    {"f32-rope-c8-avx2", "rope tokens=5 heads=4 head_size=66"},
    {"f32-attention-16x32-avx2", "attention queries=5 keys=33 head_size=17"},
    {"f32-convert-q8_0-c8-avx2", "convert output_type=q8_0 shape=5x480"},
    {"f32-transpose-8x8-avx2", "transpose shape=67x75 axes=1,0"},
    {"f32-concat-b32-avx2", "concat shape=5x501 shape2=5x501 axis=1"},
};

struct Row {
  std::string name;  // of the kernel
  std::string line;
  bool has_usual = true;
};

// Seconds for each case.
struct Pace {
  double total = 0, kernel = 0;
};

const Engine& Ours() {
  static const Engine engine{
      .target = "bazel-bin/fuzz/libfuzzer_target",
      .plugin = kPlugin,
      .unsanitized = Engine::Unsanitized{"bazel-bin/fuzz/unsanitized_target",
                                         "bazel-bin/kernels/builtin/builtin.so"}};
  return engine;
}

// Returns the seconds that it took.
double RunToItsEnd(EngineRun& run, double seconds) {
  SharedJob& shared = run.shared();
  shared.time_limit = std::chrono::duration_cast<SharedJob::Clock::duration>(seconds * 1s);
  const TemporaryFolder work;
  run.Fuzz(work.path(), 1);
  while (shared.state == SharedJob::kRunning && !run.process().Wait(10ms)) {
  }
  if (shared.state != SharedJob::kFinished)
    throw std::runtime_error("the fuzz target did not pass every case:\n" + run.log().Tail());
  return SecondsOf(shared);
}

// A campaign's rate, from those of its turns with and without sanitizers.
double InTurns(double sanitized, double unsanitized) {
  return std::lerp(unsanitized, sanitized, kSanitizedShare);
}

// Cases a second in a target that campaigns run. It is fed the case under ever new
// seeds, so that no data and no reference is used twice.
double OurRate(const Backend& backend, const Kernel& kernel, Case c, double seconds,
               bool is_sanitized) {
  EngineRun run(Ours(), backend, {kernel.op, "", kernel.name()}, is_sanitized);
  SharedJob& shared = run.shared();
  for (Input& input : shared.first_inputs.inputs) {
    c.setups[0].Set(fields::kSeed, static_cast<int32_t>(shared.first_inputs.count++));
    input.Assign(Encode(c));
  }
  if (kernel.Fit(Decode(*c.op, Encode(c))) != c)
    throw std::runtime_error("the fuzz target would alter " + FormatCase(c));
  shared.case_limit = shared.first_inputs.required = shared.first_inputs.count;
  const double taken = RunToItsEnd(run, seconds);
  if (shared.kernels[0].cases != shared.cases) throw std::runtime_error("a case was skipped");
  return static_cast<double>(shared.cases) / taken;
}

// Cases and distinct shapes a second, in the first seconds of a search with no large cases.
std::pair<double, double> SearchRates(const Backend& backend, const Kernel& kernel,
                                      double seconds) {
  double cases[2], shapes[2];
  for (const bool is_sanitized : {false, true}) {
    EngineRun run(Ours(), backend, {kernel.op, "", kernel.name()}, is_sanitized);
    SharedJob& shared = run.shared();
    shared.case_limit = UINT64_MAX;
    shared.counts_shapes = shared.without_large_cases = true;
    const double taken = RunToItsEnd(run, seconds);
    const auto bits = static_cast<double>(shared.shapes.size());
    cases[is_sanitized] = shared.cases / taken;
    shapes[is_sanitized] =
        -bits * std::log1p(shared.shapes.count() / -bits) / taken;  // with collisions
  }
  return {InTurns(cases[1], cases[0]), InTurns(shapes[1], shapes[0])};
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

std::vector<Row> RowsOf(std::span<const CaseOnKernels> cases) {
  std::vector<Row> rows;
  for (const auto& [kernels, line] : cases) {
    for (const std::string_view name : Words(kernels)) rows.push_back({std::string(name), line});
  }
  return rows;
}

}  // namespace

Figures Throughput(const Options& options) {
  std::vector<Row> rows = RowsOf(kCases);
  for (const Row& row : RowsOf(kNewCases)) rows.push_back({row.name, row.line, false});
  const Backend backend({"bazel-bin/testers/worker/worker", kPlugin});

  constexpr const char* kRow = "{:36} {:>6} {:>8} {:>9} {:>7} {:>6} {:>9} {:>9} {:>8}\n";
  fmt::print(kRow, "kernel", "work", "cases/s", "sanitized", "usual", "ratio", "sanitized",
             "in search", "shapes/s");
  std::map<std::string, std::vector<double>> columns;
  for (const Row& row : options.Choose(rows)) {
    const Kernel& kernel = KernelNamed(backend.kernels(), row.name);
    const Case c =
        ParseCase(fmt::format("{} type={}", row.line, PresetOf(kernel.declared.type).name));
    std::vector<double> sanitized_rates, unsanitized_rates, usual_times, kernel_times;
    for (int i = 0; i < kRepetitions; ++i) {
      sanitized_rates.push_back(OurRate(backend, kernel, c, options.seconds, true));
      unsanitized_rates.push_back(OurRate(backend, kernel, c, options.seconds, false));
      const Pace pace = row.has_usual ? TimeUsual(kernel, c, options.seconds) : Pace{};
      usual_times.push_back(pace.total);
      kernel_times.push_back(pace.kernel);
    }
    const double sanitized = Median(sanitized_rates), usual = Median(usual_times);
    const double ours = InTurns(sanitized, Median(unsanitized_rates));
    const auto [searched, shapes] = SearchRates(backend, kernel, options.seconds);
    const auto note = [&](const char* column, double value, int digits = 0) {
      if (row.has_usual) columns[column].push_back(value);
      return std::isnormal(value) ? fmt::format("{:.{}f}", value, digits) : "";
    };
    fmt::print(kRow, row.name, std::lround(Measure(c).work), note("cases_per_second", ours),
               std::lround(sanitized), row.has_usual ? note("usual_per_second", 1 / usual) : "",
               note("ratio", ours * usual, 1), note("sanitized_ratio", sanitized * usual, 1),
               note("searched_per_second", searched), note("shapes_per_second", shapes));
    note("kernel_share", Median(kernel_times) * sanitized);
  }
  if (columns.empty()) return {};
  Figures figures = {{"ratio", GeometricMean(columns["ratio"])},
                     {"worst", std::ranges::min(columns["ratio"])}};
  columns.erase("ratio");
  for (const auto& [name, values] : columns) figures.emplace_back(name, GeometricMean(values));
  return figures;
}

}  // namespace lanefuzz::bench
