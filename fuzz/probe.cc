// Says what each input or case covers, for merging corpora: `probe PLUGIN VARIANT OP KERNEL_GLOB`.
// It stands where an engine would, and reads the edge counters of a plug-in built for libFuzzer.

#include "fuzz/target/probe.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <span>

#include "fuzz/target/target.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/text/case_line.h"
#include "testers/worker/process.h"
#include "testers/worker/protocol.h"

namespace lanefuzz {
namespace {

constexpr uint32_t kFeaturesPerEdge = 8;

std::vector<std::span<uint8_t>> edge_counters;
std::vector<uint32_t> features;

// Calls `visit` with the first feature and the count of each edge taken since the last call.
void DrainEdges(auto visit) {
  static constexpr uint8_t kZeros[64] = {};
  uint32_t first = kFeatureCounters;
  for (const std::span<uint8_t> counters : edge_counters) {
    for (size_t at = 0; at < counters.size(); at += sizeof kZeros) {
      const size_t end = std::min(at + sizeof kZeros, counters.size());
      if (std::memcmp(&counters[at], kZeros, end - at) == 0) continue;
      for (size_t i = at; i < end; ++i) {
        if (counters[i] != 0) visit(first + i * kFeaturesPerEdge, std::exchange(counters[i], 0));
      }
    }
    first += counters.size() * kFeaturesPerEdge;
  }
}

// An edge counts a second time in a case that is not weak, so that such a case is the one kept.
void RunLine(const Case& c, const Kernel& kernel) {
  static Checker checker;
  if (kernel.declared.type != c.type() || !kernel.Exclusion(c).empty()) return;
  SetPatience(CheckOptions{}.PatienceFor(c));
  const Verdict verdict = checker.Check(kernel, c, Placement::kEnd);
  DrainEdges([&](uint32_t feature, uint8_t) {
    features.push_back(feature);
    if (!verdict.weak) features.push_back(feature + 1);
  });
}

void Serve(char** arguments) {
  static SharedJob shared;
  shared.variant.Assign(arguments[1]);
  shared.op.Assign(arguments[2]);
  shared.kernel_glob.Assign(arguments[3]);
  shared.replaying = true;
  const Plugin plugin = LoadPlugin(arguments[0], arguments[1]);
  const std::vector<const Kernel*> kernels = SelectKernels(plugin.kernels, shared);
  Target target(shared, plugin.kernels, [](uint32_t feature) { features.push_back(feature); });
  InstallSentinel([](const Verdict&) { std::_Exit(EXIT_FAILURE); });
  DrainEdges([](uint32_t, uint8_t) {});
  SendBytes(kChannelFd, "");

  while (const std::optional<std::string> request = ReceiveBytes(kChannelFd)) {
    const std::string_view payload = std::string_view(*request).substr(1);
    features.clear();
    if (request->front() == kProbeLine) {
      const Case c = ParseCase(payload);
      for (const Kernel* kernel : kernels) RunLine(c, *kernel);
    } else {
      target.Run(payload);
      DrainEdges([](uint32_t feature, uint8_t count) {
        features.push_back(feature + std::bit_width(count) - 1);
      });
    }
    std::sort(features.begin(), features.end());
    features.erase(std::unique(features.begin(), features.end()), features.end());
    SendBytes(kChannelFd, {reinterpret_cast<const char*>(features.data()),
                           features.size() * sizeof features[0]});
  }
}

}  // namespace
}  // namespace lanefuzz

// Instrumented code calls it by this name.
extern "C" __attribute__((visibility("default"))) void __sanitizer_cov_8bit_counters_init(
    uint8_t* begin, uint8_t* end) {
  lanefuzz::edge_counters.emplace_back(begin, end);
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc != 5) return EXIT_FAILURE;
  lanefuzz::Serve(argv + 1);
  std::_Exit(EXIT_SUCCESS);
}
