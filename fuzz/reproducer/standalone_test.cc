// Builds and runs standalone files. LANEFUZZ_CC names the compiler, and LANEFUZZ_ROUNDS the number
// of random cases for each operator of each library.
#include "fuzz/reproducer/standalone.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "fuzz/reproducer/bug_report.h"
#include "testers/case/edit.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

namespace fs = std::filesystem;

std::string Setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

BackendSpec SpecOf(const std::string& plugin) { return {"testers/worker/worker", plugin}; }

bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

struct Outcome {
  bool passed;
  std::string log;
};

// With the command that the file itself gives, made strict. An adapter may ask for something and
// then find that it has no use for it.
Outcome BuildAndRun(const std::string& source, const std::string& flags = "") {
  const fs::path folder = testing::TempDir();
  std::ofstream(folder / "repro.c") << source;
  const size_t start = source.find("  cc ") + 5;
  const std::string command = fmt::format(
      "cd {} && rm -f repro.out && ({} -O1 -Wall -Wno-unused-variable -Werror {} {}) >log 2>&1",
      folder.string(), Setting("LANEFUZZ_CC", "clang-19"), flags,
      source.substr(start, source.find('\n', start) - start));
  const bool passed = std::system(command.c_str()) == 0;
  const std::string log = ReadFile(folder / "log");
  EXPECT_TRUE(fs::exists(folder / "repro.out")) << log;
  return {passed, log};
}

class LibraryTest : public testing::TestWithParam<std::string> {
 protected:
  // False if no run passes, as when the library has a bug.
  bool Reproduce(const Kernel& kernel, const Case& c) {
    if (backend_.Check(kernel, c, {}).kind != Kind::kPass) return false;
    const auto placement = static_cast<Placement>(files_++ % 2);
    const std::string source =
        StandaloneSource(Transcribe(backend_.spec(), kernel, c, placement), "repro.c", prefix_);
    const Outcome outcome = BuildAndRun(source);
    EXPECT_TRUE(outcome.passed) << kernel.name() << ": " << FormatCase(c) << "\n" << outcome.log;
    EXPECT_TRUE(Contains(source, "  check_output(output, output_allowed, load_"));
    return true;
  }

  std::vector<const Kernel*> KernelsOf(const Operator* op) const {
    std::vector<const Kernel*> kernels;
    for (const Kernel& kernel : backend_.kernels()) {
      if (kernel.op == op && kernel.runnable()) kernels.push_back(&kernel);
    }
    return kernels;
  }

  Backend backend_{SpecOf(fmt::format("kernels/adapters/{0}/{0}.so", GetParam()))};
  const std::string prefix_ =
      nlohmann::json::parse(
          ReadFile(fmt::format("third_party/{}/bookworm/x86_64/origin.json", GetParam())))
          .value("prefix", "");
  int files_ = 0;
};

TEST_P(LibraryTest, RandomPassingCasesOfEveryOperatorExitZero) {
  Random random(1);
  const int rounds = std::stoi(Setting("LANEFUZZ_ROUNDS", "1"));
  for (const Operator& op : Operators()) {
    const std::vector<const Kernel*> kernels = KernelsOf(&op);
    if (kernels.empty()) {  // the adapters have the first ten operators
      EXPECT_FALSE(op.predates_marker) << op.name;
      continue;
    }
    int done = 0;
    for (int attempt = 0; attempt < 200 * rounds && done < rounds; ++attempt) {
      const Kernel& kernel = *random.Among(kernels);
      Case c = RandomCase(op, random);
      SetSlot(c, 0, fields::kFailAllocations, 0, 0);
      done += Reproduce(kernel, kernel.Fit(c)) ? 1 : 0;
    }
    EXPECT_EQ(done, rounds) << op.name;
  }
}

TEST_P(LibraryTest, SetupsThreadsAndScalesExitZero) {
  for (const char* line :
       {"conv type=qc8 input=4x3 input_channels=2 output_channels=3 kernel=2x2 threads=2 runs=2 "
        "then batch=2 buffers=reused then input=5x5 buffers=fresh",
        "add shape=2x3 shape2=3 data=special in_place=input runs=2 then in_place=no buffers=reused "
        "then shape2=2x3 in_place=input2"}) {
    const Case c = ParseCase(line);
    const std::vector<const Kernel*> kernels = KernelsOf(c.op);
    EXPECT_TRUE(std::any_of(kernels.begin(), kernels.end(), [&](const Kernel* kernel) {
      return kernel->declared.type == c.type() && Reproduce(*kernel, c);
    })) << line;
  }
}

INSTANTIATE_TEST_SUITE_P(Standalone, LibraryTest, testing::Values("xnnpack", "onednn"),
                         [](const auto& info) { return info.param; });

struct Fault {
  std::string kernel;
  Kind kind;
  std::string message;

  friend void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.kernel; }
};

class FaultTest : public testing::TestWithParam<Fault> {};

TEST_P(FaultTest, FailsUntilItIsFixed) {
  const Fault& fault = GetParam();
  const Backend backend(SpecOf("fuzz/reproducer/faulty.so"));
  const Transcript transcript = Transcribe(backend.spec(), *backend.FindKernel(fault.kernel),
                                           ParseCase("max_pool input=1x3 output_stride=2 then"));
  ASSERT_EQ(NameOf(transcript.verdict.kind), NameOf(fault.kind));
  std::string source = StandaloneSource(transcript, "repro.c", "");
  EXPECT_TRUE(BuildAndRun(source, "-DFIXED=1").passed);
  if (fault.kind == Kind::kHang) source.replace(source.find("watch(10)"), 9, "watch(1)");
  const Outcome outcome = BuildAndRun(source, "-DFIXED=0");
  EXPECT_FALSE(outcome.passed);
  EXPECT_TRUE(Contains(outcome.log, fault.message)) << outcome.log;
  EXPECT_FALSE(Contains(source, "reuse(") || Contains(source, "guarded(")) << "unused helpers";
}

TEST_P(FaultTest, OneSetupFailsUntilItIsFixedInAShortFileToo) {
  const Backend backend(SpecOf("fuzz/reproducer/faulty.so"));
  const Transcript transcript = Transcribe(backend.spec(), *backend.FindKernel(GetParam().kernel),
                                           ParseCase("max_pool input=1x3 output_stride=2"));
  if (!transcript.verdict.failed() || transcript.verdict.kind == Kind::kHang)
    GTEST_SKIP() << "it takes a second set-up, or seconds";
  const std::string source = StandaloneSource(transcript, "repro.c", "");
  EXPECT_TRUE(BuildAndRun(source, "-DFIXED=1").passed);
  EXPECT_FALSE(BuildAndRun(source, "-DFIXED=0").passed);
  if (transcript.verdict.kind != Kind::kBadWrite) EXPECT_LT(std::ranges::count(source, '\n'), 120);
}

INSTANTIATE_TEST_SUITE_P(
    Standalone, FaultTest,
    testing::Values(Fault{"value", Kind::kMismatch, "output 0 is"},
                    Fault{"read_past", Kind::kBadRead, "access at offset 12 of input"},
                    Fault{"read_before", Kind::kBadRead, "access at offset -4 of input"},
                    Fault{"gap", Kind::kBadWrite, "write at offset 4 of output"},
                    Fault{"input", Kind::kBadWrite, "write at offset 0 of input"},
                    Fault{"gap_beside_border", Kind::kBadWrite, "write at offset 4 of output"},
                    Fault{"input_beside_border", Kind::kBadWrite, "write at offset 0 of input"},
                    Fault{"margin", Kind::kBadWrite, "write at offset -4 of output"},
                    Fault{"stale", Kind::kMismatch, "output 0 is inf"},
                    Fault{"abort", Kind::kCrash, "Aborted"},
                    Fault{"hang", Kind::kHang, "the library hangs"},
                    Fault{"status", Kind::kCrash, "returned status 1"}),
    [](const auto& info) { return info.param.kernel; });

TEST(Standalone, AlignsEachBufferAsTheCaseSays) {
  const Backend backend(SpecOf("fuzz/reproducer/faulty.so"));
  const Case c = ParseCase("max_pool input=1x4 input_alignment=8 output_alignment=64");
  for (const Placement placement : {Placement::kEnd, Placement::kStart}) {
    std::string source = StandaloneSource(
        Transcribe(backend.spec(), *backend.FindKernel("value"), c, placement), "repro.c", "");
    source.insert(
        source.rfind("  if (failures == 0)"),
        R"(printf("at %zu and %zu;", (size_t)input.data % 16, (size_t)output.data % 128);)"
        "fflush(stdout);\n");
    EXPECT_TRUE(Contains(BuildAndRun(source, "-DFIXED=1").log, "at 8 and 64;"));
  }
}

TEST(BugReport, HoldsTheFileAndItsCommandAndKeepsTextAsText) {
  const Backend backend(SpecOf("fuzz/reproducer/faulty.so"));
  const Transcript transcript =
      Transcribe(backend.spec(), *backend.FindKernel("value"), ParseCase("max_pool input=1x3"));
  const std::string text =
      BugReport{.transcript = transcript,
                .version = "1.0 <b>\n# @all",
                .cpu = "Zen",
                .file_name = "repro.c",
                .source = StandaloneSource(transcript, "repro.c", "") + "/* ``` */\n"}
          .Markdown();
  for (const char* part :
       {"# f32 max_pool gives a wrong output\n", "- Version: 1.0 \\<b\\> \\# \\@all\n",
        "- CPU: Zen\n", "output[n=0 y=0 x=0 c=0] = ", "````c\n", "int main(", "```sh\ncc -g "})
    EXPECT_TRUE(Contains(text, part)) << part << " is not in\n" << text;
}

TEST(Standalone, RefusesWhatItCannotShow) {
  EXPECT_THROW(RequireSmallEnough(ParseCase("max_pool input=200x200")), BadInput);
  EXPECT_THROW(RequireSmallEnough(ParseCase("max_pool input=1x2 input_stride=9000000")), BadInput);
  const Backend backend(SpecOf("fuzz/reproducer/faulty.so"));
  const Transcript unrecorded{backend.FindKernel("value"), ParseCase("max_pool")};
  EXPECT_THROW(StandaloneSource(unrecorded, "repro.c", ""), BadInput);
}

}  // namespace
}  // namespace lanefuzz
