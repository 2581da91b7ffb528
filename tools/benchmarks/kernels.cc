// tools/bench kernels
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/text/case_line.h"
#include "tools/benchmarks/bench.h"
#include "tools/benchmarks/plain_instance.h"
#include "tools/benchmarks/statistics.h"

namespace lanefuzz::bench {
namespace {

constexpr int kTimings = 5;

struct Shapes {
  const char* types;
  const char* line;
};

// Layers of MobileNet v1 and v2 at 224x224; a 1x1 convolution is a fully_connected over pixels.
// They have no max pooling, so that takes their sizes. f16 is left out: on x86, XNNPACK rounds
// after each step of it, which would flatter us.
constexpr Shapes kLayers[] = {
    {"f32 qu8 qs8", "fully_connected input_channels=1280 output_channels=1000"},
    {"f32 qu8 qs8", "fully_connected input=56x56 input_channels=24 output_channels=144"},
    {"f32 qu8 qs8", "fully_connected input=14x14 input_channels=512 output_channels=512"},
    {"f32",
     "conv_hwc2chw input=224x224 input_channels=3 output_channels=32 kernel=3x3 stride=2x2 "
     "padding=1,1,1,1"},
    {"f32",
     "conv_hwc2chw input=224x224 input_channels=3 output_channels=16 kernel=3x3 stride=2x2 "
     "padding=1,1,1,1"},
    {"f32 qu8 qs8 qc8", "depthwise_conv input=112x112 channels=32 kernel=3x3 padding=1,1,1,1"},
    {"f32 qu8 qs8 qc8",
     "depthwise_conv input=56x56 channels=144 kernel=3x3 stride=2x2 padding=1,1,1,1"},
    {"f32 qu8 qs8 qc8", "depthwise_conv input=14x14 channels=512 kernel=3x3 padding=1,1,1,1"},
    {"f32", "depthwise_conv layout=nchw input=112x112 channels=32 kernel=3x3 padding=1,1,1,1"},
    {"f32",
     "depthwise_conv layout=nchw input=56x56 channels=144 kernel=3x3 stride=2x2 padding=1,1,1,1"},
    {"f32 u8 s8", "max_pool input=112x112 channels=64 kernel=3x3 stride=2x2 padding=1,1,1,1"},
    {"f32 u8 s8", "max_pool input=28x28 channels=256 kernel=2x2 stride=2x2"},
};

struct LayerRow {
  std::string name;  // a case line
};

// The first AVX2 kernel that takes the case. A wrong answer is not worth timing.
const Kernel& KernelFor(const Plugin& plugin, const Case& c) {
  for (const Kernel& kernel : plugin.kernels) {
    if (!kernel.IsFor(c) || kernel.declared.isa != "avx2") continue;
    const Verdict verdict = Checker().Check(kernel, c);
    if (verdict.failed()) throw std::runtime_error(kernel.name() + ": " + verdict.summary);
    if (verdict.kind == Kind::kPass) return kernel;
  }
  throw BadInput("no AVX2 kernel can run {} here", FormatCase(c));
}

// A dense layer with its data, in memory that two kernels take turns on.
class Workload {
 public:
  explicit Workload(const Case& c) : layer_(LayersOf(c)[0]) {
    problem_.Prepare(c);
    for (size_t i = 0; i < c.op->operands.size(); ++i) {
      const int role = c.op->operands[i].stream;
      memory_[role].resize(layer_.bytes[role] / sizeof(Line) + 2);  // with room for any slack
      layer_.tensors[role].data = memory_[role].data();
      layer_.tensors[role].channel_scales = problem_.quantization(i).channel_scales.data();
      if (role == kOutput) continue;
      const std::vector<std::byte>& packed = problem_.tensor(0, i).packed;
      std::copy(packed.begin(), packed.end(), static_cast<std::byte*>(layer_.tensors[role].data));
    }
  }

  void Time(benchmark::State& state, const Kernel& kernel) const {
    PlainInstance instance(kernel, layer_);
    instance.Plan(layer_);
    instance.Run(layer_);
    while (state.KeepRunning()) instance.Run(layer_);
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  Layer layer_;
  Problem problem_;
  std::vector<Line> memory_[kRoles];
};

// Keeps the processor time of each benchmark's runs.
struct Timings : benchmark::BenchmarkReporter {
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs)
      microseconds[run.run_name.function_name].push_back(run.GetAdjustedCPUTime());
  }

  std::map<std::string, std::vector<double>> microseconds;
};

}  // namespace

Figures Kernels(const Options& options) {
  std::vector<LayerRow> rows;
  for (const auto& [types, line] : kLayers) {
    for (const std::string_view type : Words(types))
      rows.push_back({FormatCase(ParseCase(fmt::format("{} type={}", line, type)))});
  }
  const Plugin ours = LoadPlugin("bazel-bin/kernels/builtin/builtin.so", "");
  const Plugin theirs = LoadPlugin("bazel-bin/kernels/adapters/xnnpack/xnnpack.so", "avx2");

  fmt::print("{:>11} {:>11} {:>6}  layer\n", "built-in", "XNNPACK", "speed");
  std::vector<double> ratios;
  for (const LayerRow& row : options.Choose(rows)) {
    const Case c = ParseCase(row.name);
    const Workload workload(c);
    for (const auto& [name, plugin] : {std::pair("ours", &ours), std::pair("theirs", &theirs)}) {
      benchmark::RegisterBenchmark(name,
                                   [&workload, kernel = &KernelFor(*plugin, c)](
                                       benchmark::State& state) { workload.Time(state, *kernel); })
          ->MinTime(options.seconds)
          ->Unit(benchmark::kMicrosecond);
    }
    Timings timings;
    for (int i = 0; i < kTimings; ++i) benchmark::RunSpecifiedBenchmarks(&timings, ".");
    benchmark::ClearRegisteredBenchmarks();
    const double our_time = Median(timings.microseconds.at("ours"));
    const double their_time = Median(timings.microseconds.at("theirs"));
    ratios.push_back(their_time / our_time);
    fmt::print("{:8.1f} us {:8.1f} us {:5.2f}x  {}\n", our_time, their_time, ratios.back(),
               row.name);
  }
  return {{"layers", ratios.size()},
          {"ratio", GeometricMean(ratios)},
          {"worst", *std::min_element(ratios.begin(), ratios.end())}};
}

}  // namespace lanefuzz::bench
