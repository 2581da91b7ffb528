#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <thread>

#include "tools/benchmarks/bench.h"

namespace lanefuzz::bench {
namespace {

struct Benchmark {
  const char* name;
  Figures (*run)(const Options&);
  double seconds;
  const char* help;
};

constexpr Benchmark kBenchmarks[] = {
    {"faults", Faults, 60, "How soon planted faults are found"},
    {"mutants", Mutants, 10, "How many program-made mutants are killed"},
    {"throughput", Throughput, 0.3, "Cases a second, beside the usual hand-written fuzz target"},
    {"campaign", Campaign, 30, "Time to find, beside the released commit; where a run's time goes"},
    {"kernels", Kernels, 0.1, "The speed of the built-in AVX2 kernels, beside XNNPACK"},
    {"scaling", Scaling, 20, "A campaign with one job and two, and repro on large layers"},
    {"triage", Triage, 60, "Whether each bug is one finding, with true conditions"},
};

void Print(const Figures& figures) {
  nlohmann::ordered_json line;
  for (const auto& [key, value] : figures) {
    line[key] = std::round(value * 1000) / 1000;
    if (std::isfinite(value) && value == std::floor(value)) line[key] = static_cast<int64_t>(value);
  }
  fmt::print("{}\n", line.dump());
}

int Main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  CLI::App app("Measures lanefuzz. The last line of each benchmark is JSON.", "tools/bench");
  app.require_subcommand(1);
  Options options{.jobs = static_cast<int>(std::thread::hardware_concurrency())};
  for (const Benchmark& benchmark : kBenchmarks) {
    CLI::App& command = *app.add_subcommand(benchmark.name, benchmark.help);
    command.add_option("--only", options.only, "Only the rows whose name matches this glob");
    command.add_option("--sample", options.sample, "Only this many rows")
        ->check(CLI::Range(1, 1 << 20));
    command.add_option("--seed", options.seed, "Of the sample and the searches");
    command.add_option("--jobs", options.jobs, "Faults or mutants at a time")
        ->check(CLI::Range(1, 1024));
    command
        .add_option("--seconds", options.seconds,
                    fmt::format("For each search or timing; {} unless told", benchmark.seconds))
        ->check(CLI::Range(0.01, 1e5));
    if (benchmark.run == Faults)
      command.add_option("--arch", options.arch, "Plant those of an emulated architecture instead");
    if (benchmark.run == Mutants)
      command.add_flag("--fresh", options.fresh,
                       "Of all kernels and drivers, but not those tuned on");
    if (benchmark.run == Campaign)
      command.add_flag("--choose", options.chooses, "List what the released commit finds slowest");
    command.callback([&] {
      if (!(options.seconds > 0)) options.seconds = benchmark.seconds;
      Print(benchmark.run(options));
    });
  }
  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench: {}\n", error.what());
    return dynamic_cast<const BadInput*>(&error) != nullptr ? 2 : 4;
  }
}

}  // namespace
}  // namespace lanefuzz::bench

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) { return lanefuzz::bench::Main(argc, argv); }
