// fuzz_target FLAGS -ignore_remaining_args=1 PLUGIN KERNEL CASE SECONDS: the usual test as a
// libFuzzer target, held to one shape. It ends by printing the seconds that a case took, and those
// that the kernel took of them.
#include <cstdio>
#include <cstdlib>

#include "testers/case/random.h"
#include "testers/check/plugin.h"
#include "testers/text/case_line.h"
#include "tools/benchmarks/baseline/usual.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace {

char** arguments = nullptr;

void TestOneInput(std::string_view input) {
  static const Plugin plugin = LoadPlugin(arguments[0], "");
  static const Kernel& kernel = KernelNamed(plugin.kernels, arguments[1]);
  static const std::vector<Layer> layers = LayersOf(ParseCase(arguments[2]));
  static const double limit = std::atof(arguments[3]);
  static const Stopwatch stopwatch;
  static double cases = 0, kernel_seconds = 0;

  const UsualResult result = RunUsualTest(kernel, layers, Hash(input));
  if (!result.passed) std::abort();
  ++cases;
  kernel_seconds += result.kernel_seconds;
  if (const double seconds = stopwatch.Seconds(); seconds >= limit) {
    std::fprintf(stderr, "%g %g\n", seconds / cases, kernel_seconds / cases);
    std::_Exit(EXIT_SUCCESS);
  }
}

}  // namespace
}  // namespace lanefuzz::bench

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  lanefuzz::bench::arguments = *argv + *argc - 4;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  lanefuzz::bench::TestOneInput({reinterpret_cast<const char*>(data), size});
  return 0;
}
