// Alignment, far offsets, samples, failed allocations and calls over several tiles, each shown on a
// kernel that is wrong in just that way.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <functional>

#include "testers/case/edit.h"
#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/text/case_line.h"

namespace lanefuzz::reach {
namespace {

template <typename T = float>
T* RowOf(const lf_tensor* tensor, size_t row) {
  return reinterpret_cast<T*>(static_cast<char*>(tensor->data) + row * tensor->stride[0]);
}

// One row of a fully_connected whose rows are its batch, and which has no bias.
void MultiplyRow(const lf_call& call, const float* input, float* output) {
  for (size_t n = 0; n < call.weights->shape[0]; ++n) {
    float sum = 0;
    for (size_t k = 0; k < call.weights->shape[1]; ++k) sum += input[k] * RowOf(call.weights, n)[k];
    output[n] = std::clamp(sum, call.params->output_min, call.params->output_max);
  }
}

const char* Multiply(const lf_call& call) {
  for (size_t r = 0; r < call.input->shape[0]; ++r)
    MultiplyRow(call, RowOf(call.input, r), RowOf(call.output, r));
  return nullptr;
}

Verdict Judge(const std::string& fields, const std::function<const char*(const lf_call&)>& run,
              const lf_contract& contract = {}) {
  static std::function<const char*(const lf_call&)> the_run;
  static lf_contract the_contract;
  the_run = run;
  the_contract = contract;
  InstallSentinel([](const Verdict& verdict) {
    std::fputs((verdict.summary + " " + verdict.detail).c_str(), stderr);
    std::_Exit(1);
  });
  const Plugin plugin = LoadPlugin([](const lf_host* host) {
    const auto plan = [](void*, const lf_call*, lf_plan* result) -> const char* {
      result->scratch_bytes = 256;
      return nullptr;
    };
    lf_add_kernel(host,
                  {.name = "toy",
                   .op = "fully_connected",
                   .plan = plan,
                   .run = [](void*, const lf_call* call) { return the_run(*call); }},
                  the_contract);
  });
  return Checker().Check(plugin.kernels[0], ParseCase("fully_connected bias=false " + fields));
}

uintptr_t AlignmentAt(const void* address) {
  const auto bits = reinterpret_cast<uintptr_t>(address);
  return bits & -bits;
}

TEST(Alignment, IsExactForEachBufferWhateverItsSize) {
  const auto run = [](const lf_call& call) {
    EXPECT_EQ(AlignmentAt(call.input->data), 4U);
    EXPECT_EQ(AlignmentAt(call.weights->data), 32U);
    EXPECT_EQ(AlignmentAt(call.output->data), 4096U);
    EXPECT_EQ(AlignmentAt(call.scratch), 8U);
    EXPECT_EQ(AlignmentAt(call.host->allocate(call.host, "table", 64, 1)), 8U);
    EXPECT_EQ(AlignmentAt(call.host->allocate(call.host, "packed", 64, 16)), 16U);
    return Multiply(call);
  };
  EXPECT_EQ(Judge("input_channels=16 output_channels=16 input_alignment=4 weight_alignment=32 "
                  "output_alignment=4096 scratch_alignment=8",
                  run)
                .kind,
            Kind::kPass);
}

TEST(Alignment, IsAtLeastWhatTheDomainAsks) {
  const lf_contract contract{.domain = "input_alignment >= 16"};
  const auto run = [](const lf_call& call) {
    EXPECT_GE(AlignmentAt(call.input->data), 16U);
    return Multiply(call);
  };
  EXPECT_EQ(Judge("input_channels=3", run, contract).kind, Kind::kPass);
  EXPECT_EQ(Judge("input_alignment=8", run, contract).kind, Kind::kSkip);
}

// The last rows of both start 2^32 + 16 bytes in.
constexpr char kFar[] =
    "batch=3 input_channels=2 output_channels=2 input_batch_stride=536870914 "
    "output_batch_stride=536870914";

TEST(FarOffsets, PassARightKernelInEverySetup) {
  EXPECT_EQ(Judge(kFar + std::string(" runs=2 then buffers=reused"), Multiply).kind, Kind::kPass);
}

template <typename Offset>
const char* ReadsThrough(const lf_call& call) {
  for (size_t r = 0; r < 3; ++r) {
    const char* row = RowOf<char>(call.input, 0) + static_cast<Offset>(r * call.input->stride[0]);
    MultiplyRow(call, reinterpret_cast<const float*>(row), RowOf(call.output, r));
  }
  return nullptr;
}

TEST(FarOffsets, ShowOneThatWraps) {
  EXPECT_EQ(Judge(kFar, ReadsThrough<uint32_t>).wrong, (std::vector<int64_t>{4, 5}));
  EXPECT_TRUE(Judge(kFar, ReadsThrough<int32_t>).failed());
}

TEST(FarOffsets, ShowAWriteBesideARowOrFarFromAny) {
  for (const size_t at : {2, 1 << 20}) {
    for (const auto tensor : {&lf_call::input, &lf_call::output}) {
      const Verdict verdict = Judge(kFar, [=](const lf_call& call) {
        RowOf(call.*tensor, 1)[at] = 1.1F;
        return Multiply(call);
      });
      EXPECT_EQ(verdict.kind, Kind::kBadWrite) << at;
      EXPECT_NE(verdict.summary.find(std::to_string(2147483656 + 4 * at)), std::string::npos)
          << verdict.summary;
    }
  }
}

constexpr char kLarge[] = "batch=1000 input_channels=80 output_channels=16";

TEST(Sample, HoldsTheEndsTheBordersOfTilesAndAFewMore) {
  const auto spoils = [](size_t first, size_t step) {
    return [=](const lf_call& call) {
      Multiply(call);
      for (size_t r = first; r < 1000; r += step) RowOf(call.output, r)[15] += 1;
      return nullptr;
    };
  };
  const std::string sampled = kLarge + std::string(" sampled=true output_min=auto");
  const Verdict right = Judge(sampled, Multiply);
  EXPECT_EQ(right.kind, Kind::kPass);
  EXPECT_FALSE(right.weak);
  const std::vector<int64_t> seen = Judge(sampled, spoils(0, 1)).wrong;
  for (const int row : {0, 31, 63, 64, 511, 512, 968, 999})
    EXPECT_EQ(std::ranges::count(seen, row * 16 + 15), 1) << row;
  EXPECT_LT(seen.size(), 200U);
  EXPECT_EQ(Judge(kLarge, spoils(0, 1)).wrong.size(), 1000U);
}

TEST(Sample, MissesNoOutputThatIsLeftUnwritten) {
  const Verdict verdict = Judge(kLarge + std::string(" sampled=true"), [](const lf_call& call) {
    const float before = *RowOf(call.output, 0);
    Multiply(call);
    const Case c = ParseCase(std::string("fully_connected ") + kLarge);
    const RowFlags sample = SampleRows(c.op->geometry(c.setups[0]), c.op->first_output);
    RowOf(call.output, std::ranges::find(sample, 0) - sample.begin())[3] = before;
    return nullptr;
  });
  EXPECT_EQ(verdict.summary, "1 of 16000 outputs wrong, each as it was before the call");
}

TEST(Sample, AllowsWhatTheWholeReferenceAllows) {
  for (const std::string line :
       {"conv input=20x20 input_channels=20 output_channels=20 kernel=3x3 padding=1 data=special",
        ("deconv type=qs8 input=9x9 input_channels=20 output_channels=20 kernel=3x3 stride=2 "
         "output_scale=4"),
        "depthwise_conv input=40x40 channels=40 kernel=5x5", "matmul shape=3x99x70 shape2=70x60",
        "attention queries=40 keys=200 heads=4 head_size=16 mask=causal"}) {
    Problem whole, sampled;
    whole.Prepare(ParseCase(line));
    sampled.Prepare(ParseCase(line + " sampled=true"));
    const RowFlags& rows = sampled.stage(0).sample;
    ASSERT_GT(std::ranges::count(rows, 0), 0) << line;
    EXPECT_TRUE(std::ranges::equal(
        InSample(rows, whole.Expect(0, {}).allowed), InSample(rows, sampled.Expect(0, {}).allowed),
        [](auto& a, auto& b) { return a.low == b.low && a.high == b.high && a.flags == b.flags; }))
        << line;
  }
}

constexpr lf_contract kHandles{.handles_failed_allocation = true};

void* Allocate(const lf_call& call, const char* name) {
  return call.host->allocate(call.host, name, 4, 4);
}

TEST(FailedAllocation, EachFailsInTurnWhereTheContractAllows) {
  std::string nulls;
  const auto copes = [&](const lf_call& call) {
    for (const char* name : {"a", "b", "c"}) nulls += Allocate(call, name) == nullptr ? name : "";
    return nulls.ends_with('b') ? "out of memory" : Multiply(call);
  };
  EXPECT_EQ(Judge("fail_allocations=true", copes).kind, Kind::kPass);
  EXPECT_EQ(Judge("", copes, kHandles).kind, Kind::kPass);
  EXPECT_EQ(nulls, "");
  EXPECT_EQ(Judge("fail_allocations=true", copes, kHandles).kind, Kind::kPass);
  EXPECT_EQ(nulls, "abcabc");  // under each placement

  const auto hides = [](const lf_call& call) {
    return Allocate(call, "table") != nullptr ? Multiply(call) : nullptr;
  };
  EXPECT_TRUE(Judge("fail_allocations=true", hides, kHandles)
                  .detail.starts_with("after allocation 1 (table) had failed\noutput["));
}

// It forks before any check has run: qemu 7 cannot start a thread in the child of a threaded
// process.
TEST(FailedAllocationDeathTest, ACrashNamesTheAllocation) {
  const auto trusts = [](const lf_call& call) {
    Allocate(call, "table");
    std::raise(Allocate(call, "packed") == nullptr ? SIGSEGV : 0);
    return Multiply(call);
  };
  EXPECT_DEATH(Judge("fail_allocations=true", trusts, kHandles), "after allocation 2 .packed.");
}

// Tiles of 2x2. Packed, one holds the two weights of each input in turn.
void PackPairs(const lf_filter* filter, const lf_numerics*, void* packed) {
  for (size_t i = 0; i < 2 * filter->depth; ++i) {
    static_cast<float*>(packed)[i] = *static_cast<const float*>(
        lf_weight(filter, std::min(i % 2, filter->channels - 1), 0, i / 2));
  }
}

// With kFault, the second row's pointer is not rewound for the next tile of columns.
template <bool kFault>
void LoopOverTiles(size_t rows, size_t columns, size_t depth, auto input_row, const void* weights,
                   void* output, size_t output_stride) {
  for (size_t r = 0; r < rows; ++r) {
    for (size_t c = 0; c < columns; ++c) {
      const float* x =
          static_cast<const float*>(input_row(r)) + (kFault && r == 1 ? c / 2 * depth : 0);
      const float* w = static_cast<const float*>(weights) + c / 2 * 2 * depth + c % 2;
      float sum = 0;
      for (size_t k = 0; k < depth; ++k) sum += x[k] * w[2 * k];
      reinterpret_cast<float*>(static_cast<char*>(output) + r * output_stride)[c] = sum;
    }
  }
}

size_t most_rows = 0;

template <bool kFault, bool kLoops>
void AddLooping(const lf_host* host) {
  const lf_packing packing = {[](size_t, size_t depth) { return 8 * depth; }, PackPairs};
  const auto direct = [](size_t rows, size_t columns, size_t depth, const void* input,
                         size_t stride, const void* weights, void* output, size_t output_stride,
                         const lf_numerics*) {
    const auto row = [=](size_t r) {
      return static_cast<const void*>(static_cast<const char*>(input) + r * stride);
    };
    most_rows = std::max(most_rows, rows);
    LoopOverTiles<kFault>(rows, columns, depth, row, weights, output, output_stride);
  };
  const auto indirect = [](size_t rows, size_t columns, size_t, size_t depth,
                           const lf_indirection* input, const void* weights, void* output,
                           size_t output_stride, const lf_numerics*) {
    const auto row = [=](size_t r) { return lf_tap(input, r, 0); };
    most_rows = std::max(most_rows, rows);
    LoopOverTiles<kFault>(rows, columns, depth, row, weights, output, output_stride);
  };
  lf_add_gemm(host, {.name = "fully_connected", .op = "fully_connected"}, {},
              {0, 2, 2, packing, direct, 0, kLoops, kLoops});
  for (const char* op : {"conv", "conv_hwc2chw"})
    lf_add_igemm(host, {.name = op, .op = op}, {}, {0, 2, 2, packing, indirect, 0, kLoops, kLoops});
}

TEST(Tiles, AMicrokernelThatSaysItLoopsGetsSeveral) {
  for (size_t i = 0; i < 3; ++i) {
    const auto judge = [=](PluginEntry entry) {
      const Kernel kernel = LoadPlugin(entry).kernels[i];
      most_rows = 0;
      return Checker().Check(kernel, ParseCase(kernel.name() + " input=1x7 input_channels=3 "
                                                               "output_channels=5 bias=false"));
    };
    EXPECT_EQ(judge(AddLooping<true, false>).kind, Kind::kPass) << i;
    EXPECT_EQ(most_rows, 2U);
    EXPECT_EQ(judge(AddLooping<false, true>).kind, Kind::kPass) << i;
    EXPECT_EQ(most_rows, 7U);
    EXPECT_EQ(judge(AddLooping<true, true>).summary, "3 of 35 outputs wrong") << i;
  }
}

TEST(ExactData, ADomainThatAsksForItGetsNoOtherValues) {
  const Kernel kernel({.name = "whole", .op = "fully_connected", .domain = "data == exact"});
  Random random(1);
  Problem problem;
  for (int i = 0; i < 200; ++i) {
    problem.Prepare(kernel.Fit(RandomCase(*kernel.op, random)));
    for (size_t operand = 0; operand < kernel.op->first_output; ++operand) {
      for (const double x : problem.tensor(0, operand).values)
        ASSERT_TRUE(x == std::round(x) && x != 0 && std::abs(x) <= 4) << x;
    }
  }
  EXPECT_EQ(kernel.Exclusion(ParseCase("fully_connected data=exact input_data=0.1")),
            "its condition on data rules out input_data");
}

TEST(Size, AWindowOfTooManyTapsIsRefused) {
  EXPECT_THROW(ParseCase("max_pool kernel=16384x16384 padding=8192,8192,8191,8191"), BadInput);
}

}  // namespace
}  // namespace lanefuzz::reach
