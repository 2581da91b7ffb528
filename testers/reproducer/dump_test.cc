// A case with tensors in files, from the dump that writes them to the crop that shrinks them.
#include "testers/reproducer/dump.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "testers/text/npy.h"
#include "testers/triage/crop.h"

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
  Backend backend({"testers/worker/worker", "testers/reproducer/faulty.so"});
  const Transcript run =
      RunOn(backend, "value", "max_pool input=1x3 output_stride=2 input_data=1,2,3");
  const fs::path folder = Written("value", Dump(run));
  const auto read = [&](const std::string& name, lf_element element) {
    return ReadNpy(folder / name, element, reference::MakeShape(1, 1, 3, 1));
  };
  EXPECT_EQ(read("output.npy", LF_F32), (std::vector<double>{2, 2, 3}));
  EXPECT_EQ(read("allowed_high.npy", LF_F32), (std::vector<double>{1, 2, 3}));
  EXPECT_EQ(read("wrong.npy", LF_U8), (std::vector<double>{1, 0, 0}));
  EXPECT_EQ(backend.Check(*run.kernel, ReadCases(folder / kDumpCaseFile).at(0), {}).detail,
            run.verdict.detail);

  const NamedFiles crashed = Dump(RunOn(backend, "abort", "max_pool input=1x3"));
  EXPECT_TRUE(crashed.contains("input.npy") && crashed.contains("allowed_low.npy"));
  EXPECT_FALSE(crashed.contains("output.npy"));
}

TEST(Dump, ReadsBackToTheSameFiles) {
  const Backend backend({"testers/worker/worker", "kernels/xnnpack/xnnpack.so"});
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

// The input is all ones but for a 7 at `index`, and the case fails while that is there.
std::string Cropped(const std::string& line, int64_t index, int64_t least_elements = 1) {
  const auto size = [](const Case& c) {
    return c.op->geometry(c.setups[0]).shapes[kInput].Elements();
  };
  Case best = ParseCase(line);
  for (int64_t i = 0; i < size(best); ++i)
    best.setups[0].input_data.push_back({i, i == index ? 7.0 : 1.0});
  CropData(best, {}, [&](Case c) {
    const Elements& data = c.setups[0].input_data;
    if (size(c) < least_elements ||
        std::none_of(data.begin(), data.end(), [](const Element& e) { return e.value == 7; }))
      return false;
    best = std::move(c);
    return true;
  });
  return FormatCase(best);
}

TEST(Crop, ClosesInOnAnElementAnywhere) {
  for (const int64_t index : {0, 1, 777, 1500, 2 * 11 * 13 * 7 - 1}) {
    EXPECT_EQ(Cropped("max_pool batch=2 input=11x13 channels=7", index),
              "max_pool type=f32 input_data=7");
  }
  EXPECT_EQ(Cropped("add shape=5x9x20 shape2=9x20", 555),
            "add type=f32 shape=1x1x1 shape2=1x1 input_data=7");
}

TEST(Crop, ThinsDataWhoseShapeMustStay) {
  const Case c = ParseCase(Cropped("softmax channels=4000", 3000, 4000));
  EXPECT_EQ(c.setups[0].channels, 4000);
  EXPECT_LT(CountSpelled(c), 32);
}

}  // namespace
}  // namespace lanefuzz
