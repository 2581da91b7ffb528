// Tensors in files, as a dump writes them and a case line reads them back.
#include "fuzz/reproducer/dump.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "fuzz/triage/crop.h"
#include "testers/text/npy.h"

namespace lanefuzz {
namespace {

namespace fs = std::filesystem;

fs::path Written(const std::string& name, const NamedFiles& files) {
  fs::path folder = testing::TempDir() + name;
  fs::create_directories(folder);
  for (const auto& [file, content] : files) std::ofstream(folder / file) << content;
  return folder;
}

Transcript RunOn(const Backend& backend, const std::string& kernel, const std::string& line) {
  return Transcribe(backend.spec(), *backend.FindKernel(kernel), ParseCase(line));
}

TEST(Dump, ShowsTheWrongElementAndReadsBackToTheSameFailure) {
  Backend backend({"testers/worker/worker", "fuzz/reproducer/faulty.so"});
  const Transcript run =
      RunOn(backend, "value", "max_pool input=1x3 output_stride=2 input_data=1,2,3");
  const fs::path folder = Written("value", Dump(run));
  const auto read = [&](const std::string& name, const Format& format) {
    return ReadNpy(folder / name, format, reference::MakeShape(1, 1, 3, 1));
  };
  EXPECT_EQ(read("output.npy", reference::kF32), (std::vector<double>{2, 2, 3}));
  EXPECT_EQ(read("allowed_high.npy", reference::kF32), (std::vector<double>{1, 2, 3}));
  EXPECT_EQ(read("wrong.npy", reference::kU8), (std::vector<double>{1, 0, 0}));
  EXPECT_EQ(backend.Check(*run.kernel, ReadCases(folder / kDumpCaseFile).at(0), {}).detail,
            run.verdict.detail);

  const NamedFiles crashed = Dump(RunOn(backend, "abort", "max_pool input=1x3"));
  EXPECT_TRUE(crashed.contains("input.npy") && crashed.contains("allowed_low.npy"));
  EXPECT_FALSE(crashed.contains("output.npy"));
}

TEST(Dump, ReadsBackToTheSameFiles) {
  const Backend backend({"testers/worker/worker", "kernels/adapters/xnnpack/xnnpack.so"});
  const auto kernel = std::find_if(backend.kernels().begin(), backend.kernels().end(),
                                   [](auto& k) { return k.name().starts_with("qc8-conv-"); });
  const NamedFiles files = Dump(RunOn(
      backend, kernel->name(),
      "conv type=qc8 input=3x3 output_channels=2 kernel=2x2 output_max=auto seed=5 then batch=2"));
  EXPECT_TRUE(files.contains("setup2_output.npy"));
  const Case again = ReadCases(Written("conv", files) / kDumpCaseFile).at(0);
  EXPECT_EQ(CountSpelled(again), 9 + 18 + 2 * (8 + 2));
  EXPECT_EQ(Dump(Transcribe(backend.spec(), *kernel, again)), files);
  const std::vector<std::string> names = DumpFileNames();
  for (const auto& [name, content] : files)
    EXPECT_EQ(std::count(names.begin(), names.end(), name), 1) << name;

  NamedFiles saved;
  EXPECT_TRUE(SaveLongTensors(*kernel, again, "", saved).empty());
}

}  // namespace
}  // namespace lanefuzz
