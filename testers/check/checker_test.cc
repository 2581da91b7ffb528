// Each check, shown failing on a kernel that is wrong in just that way.
#include "testers/check/checker.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>

#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

using Call = const lf_call&;

float& At(const lf_tensor* t, size_t n, size_t y, size_t x, size_t c) {
  const size_t offset = n * t->stride[0] + y * t->stride[1] + x * t->stride[2] + c * t->stride[3];
  return *reinterpret_cast<float*>(static_cast<char*>(t->data) + offset);
}
float* Floats(const lf_tensor* t) { return static_cast<float*>(t->data); }
volatile char* Bytes(const lf_tensor* t) { return static_cast<char*>(t->data); }
void Read(const volatile char* address) { [[maybe_unused]] const char byte = *address; }

// Right for an f32 operator with a 1x1 window and one weight per output channel, or none.
void Pointwise(Call call) {
  const size_t* shape = call.output->shape;
  for (size_t n = 0; n < shape[0]; ++n) {
    for (int y = call.params->row_begin; y < call.params->row_end; ++y) {
      for (size_t i = 0; i < shape[2] * shape[3]; ++i) {
        const size_t x = i / shape[3], c = i % shape[3];
        float value = At(call.input, n, y, x, c % call.input->shape[3]);
        if (call.weights != nullptr) value = value * Floats(call.weights)[c] + Floats(call.bias)[c];
        At(call.output, n, y, x, c) =
            std::clamp(value, call.params->output_min, call.params->output_max);
      }
    }
  }
}

// A kernel that is right, but for what its hooks do.
struct Toy {
  std::function<void(Call)> after = [](Call) {};
  lf_contract contract{};
  lf_plan plan{};
  const char* declines = nullptr;
  std::function<void()> destroy = [] {};
};
const Toy* toy = nullptr;
const char* toy_op = nullptr;

void AddToy(const lf_host* host) {
  const auto plan = [](void*, const lf_call*, lf_plan* result) {
    *result = toy->plan;
    return toy->declines;
  };
  const auto run = [](void*, const lf_call* call) -> const char* {
    Pointwise(*call);
    toy->after(*call);
    return nullptr;
  };
  lf_add_kernel(host,
                {.name = "toy",
                 .op = toy_op,
                 .plan = plan,
                 .run = run,
                 .destroy = [](void*) { toy->destroy(); }},
                toy->contract);
}

Verdict Check(const std::string& line, const Toy& kernel) {
  InstallSentinel([](const Verdict& verdict) {
    std::fprintf(stderr, "%s: %s\n", NameOf(verdict.kind).data(), verdict.summary.c_str());
    std::_Exit(1);
  });
  const Case c = ParseCase(line);
  toy = &kernel;
  toy_op = c.op->name.data();
  static Checker checker;  // shared, as in a campaign, so that one case can spoil the next
  return checker.Check(LoadPlugin(AddToy).kernels.at(0), c);
}

Verdict Expect(Kind kind, const std::string& words, const std::string& line, const Toy& kernel) {
  Verdict verdict = Check(line, kernel);
  const std::string text = verdict.summary + "\n" + verdict.detail;
  EXPECT_EQ(NameOf(verdict.kind), NameOf(kind)) << line << "\n" << text;
  EXPECT_NE(text.find(words), std::string::npos) << line << "\n" << text << "\nlacks: " << words;
  return verdict;
}

// Every buffer of these has 16 bytes.
constexpr char kSum[] = "depthwise_conv channels=4";
constexpr char kMaximum[] = "max_pool channels=4";

TEST(Checker, PassesARightKernel) {
  for (const char* line :
       {kSum, kMaximum, "max_pool input=300x300 channels=3 output_min=auto output_max=auto",
        "depthwise_conv input=3x2 layout=nchw border=auto then batch=3 then batch=1 buffers=reused",
        "depthwise_conv batch=2 input=3x2 channels=5 input_stride=7 output_batch_stride=99",
        "conv_hwc2chw batch=2 input=4x3 output_channels=3 row_range=1,3"}) {
    EXPECT_FALSE(Expect(Kind::kPass, "", line, {}).weak) << line;
  }
}

TEST(Checker, FindsAWrongValue) {
  const Verdict far = Expect(Kind::kMismatch, "1 of 4 outputs wrong\noutput[n=0 y=0 x=0 c=2]", kSum,
                             {[](Call c) { Floats(c.output)[2] += 1e-4F; }});
  EXPECT_EQ(far.wrong, std::vector<int64_t>{2});
  EXPECT_FALSE(far.slight);
  EXPECT_TRUE(Expect(Kind::kMismatch, "c=0", kMaximum,
                     {[](Call c) { Bytes(c.output)[0] = Bytes(c.output)[0] ^ 1; }})
                  .slight);
  Expect(Kind::kMismatch, "n=1 y=2 x=0 c=1",
         "conv_hwc2chw batch=2 input=4x3 output_channels=3 row_range=1,3",
         {[](Call c) { At(c.output, 1, 2, 0, 1) = 9; }});
}

TEST(Checker, ClassifiesWrongValues) {
  const auto class_of = [](const char* data, const std::function<void(float*)>& spoil) {
    const std::string line = std::string("max_pool input=1x2 output_stride=2 input_data=") + data;
    return Check(line, {[&](Call c) { spoil(Floats(c.output)); }}).symptom.value;
  };
  EXPECT_EQ(class_of("1,2", [](float* y) { y[0] = y[1]; }), WrongValue::kUnwritten);
  EXPECT_EQ(class_of("1,2", [](float* y) { y[0] = y[2] = NAN; }), WrongValue::kNan);
  EXPECT_EQ(class_of("1,2", [](float* y) { y[0] = INFINITY; }), WrongValue::kInfinite);
  EXPECT_EQ(class_of("-inf,2", [](float* y) { y[0] = -3e38F; }), WrongValue::kFinite);
  EXPECT_EQ(class_of("1,2", [](float* y) { y[0] += 0x1p-23F; }), WrongValue::kRounding);
  EXPECT_EQ(class_of("1,2", [](float* y) { y[0] = NAN, y[2] = 7; }), WrongValue::kOther);
}

[[gnu::noinline]] void ReadsTooFar(Call c) { Read(Bytes(c.bias) + 16); }

TEST(Checker, NamesTheBufferSideAndFunctionOfAStrayAccess) {
  const Symptom symptom = Check(kSum, {ReadsTooFar}).symptom;
  EXPECT_EQ(symptom.buffer, "bias");
  EXPECT_EQ(symptom.side, Side::kAfter);
  EXPECT_NE(symptom.site.function.find("::Read"), std::string::npos) << symptom.site.function;
  EXPECT_LT(symptom.site.offset, 1000);
}

TEST(Checker, FindsAClampThatIsSkipped) {
  const Toy unclamped{[](Call c) { std::memcpy(c.output->data, c.input->data, 40); }};
  Expect(Kind::kMismatch, "1 of 10", "max_pool channels=10 output_min=auto", unclamped);
  Expect(Kind::kMismatch, "1 of 10", "max_pool channels=10 output_max=auto", unclamped);
}

TEST(Checker, FindsAnOutputLeftUnwrittenEvenInASecondRun) {
  int runs = 0;
  // The gap shows what the element held before the run.
  const Toy skips{[&](Call c) {
    if (++runs == 2) Floats(c.output)[0] = Floats(c.output)[1];
  }};
  Expect(Kind::kMismatch, "1 of 2", "max_pool input=1x2 output_stride=2 runs=2", skips);
}

TEST(Checker, FindsStrayAccessesAtBothEndsOfEveryBuffer) {
  for (const int buffer : {0, 1, 2, 3, 4, 5}) {
    const std::string name =
        std::array{"input", "weights", "bias", "output", "scratch", "packed"}[buffer];
    const auto start = [&](Call c) {
      return static_cast<volatile char*>(
          std::array{c.input->data, c.weights->data, c.bias->data, c.output->data, c.scratch,
                     c.host->allocate(c.host, "packed", 16, 4)}[buffer]);
    };
    for (const int at : {-1, 16}) {
      const std::string where =
          (at < 0 ? "before the start of " : "byte 1 past the end of ") + name;
      Expect(Kind::kBadRead, where, kSum,
             {[&](Call c) { Read(start(c) + at); }, {}, {.scratch_bytes = 16}});
      Expect(Kind::kBadWrite, where, kSum,
             {[&](Call c) { start(c)[at] = 1; }, {}, {.scratch_bytes = 16}});
    }
  }
}

TEST(Checker, AllowsSlackToBeReadAndNoMore) {
  const lf_contract slack{.input_slack = 8, .weight_slack = 12, .output_slack = 4};
  const auto reading = [&](int input, int weights, int output) {
    return Toy{[=](Call c) {
                 Read(Bytes(c.input) + 15 + input);
                 Read(Bytes(c.weights) + 15 + weights);
                 Read(Bytes(c.output) + 15 + output);
               },
               slack};
  };
  Expect(Kind::kPass, "", kSum, reading(8, 12, 4));
  Expect(Kind::kBadRead, "byte 9 past the end of input (16 bytes); the slack allowed is 8", kSum,
         reading(9, 12, 4));
  Expect(Kind::kBadRead, "weights", kSum, reading(8, 13, 4));
  Expect(Kind::kBadRead, "output", kSum, reading(8, 12, 5));
  Expect(Kind::kBadWrite, "output", kSum, {[](Call c) { Bytes(c.output)[16] = 0; }, slack});
}

TEST(Checker, FindsSlackOrAGapThatIsUsed) {
  const Toy sum{[](Call c) { Floats(c.output)[3] += 0 * Floats(c.input)[4]; }, {.input_slack = 4}};
  const Toy maximum{
      [](Call c) { Floats(c.output)[3] = std::max(Floats(c.output)[3], Floats(c.input)[4]); },
      {.input_slack = 4}};
  for (const std::string gap : {"", " input=1x2 input_stride=5"}) {
    Expect(Kind::kMismatch, "c=3", kSum + gap, sum);
    Expect(Kind::kMismatch, "c=3", kMaximum + gap, maximum);
  }
}

TEST(Checker, FindsWritesToGapsBordersAndOtherRows) {
  const auto writes = [](int index, bool borders = false) {
    return Toy{[=](Call c) { Floats(c.output)[index] = 0; }, {.writes_borders = borders}};
  };
  Expect(Kind::kBadWrite, "byte 4 of output", "max_pool input=1x2 output_stride=2", writes(1));
  Expect(Kind::kBadWrite, "byte 4 of output", "max_pool batch=2 output_batch_stride=2", writes(1));
  Expect(Kind::kBadWrite, "byte 0 of output", "conv_hwc2chw input=3x1 row_range=1,2", writes(0));
  Expect(Kind::kBadWrite, "byte 8 of output", "conv_hwc2chw input=3x1 row_range=1,2", writes(2));
  const std::string bordered =
      "depthwise_conv input=2x1 layout=nchw border=0,1,0,1 output_stride=4";
  Expect(Kind::kBadWrite, "byte 0 of output", bordered, writes(-1));
  Expect(Kind::kPass, "", bordered, writes(-1, true));
  Expect(Kind::kBadWrite, "byte 12 of output", bordered, writes(2, true));
}

TEST(Checker, FindsAChangedOperand) {
  for (const bool borders : {false, true}) {
    const lf_contract contract{.writes_borders = borders};
    Expect(Kind::kBadWrite, "of input", kSum, {[](Call c) { Floats(c.input)[1] = 0; }, contract});
    Expect(Kind::kBadWrite, "of weights", kSum,
           {[](Call c) { Floats(c.weights)[1] = 0; }, contract});
    Expect(Kind::kBadWrite, "of bias", kSum, {[](Call c) { Floats(c.bias)[1] = 0; }, contract});
    Expect(Kind::kBadWrite, "byte 4 of input", "max_pool input=1x2 input_stride=2",
           {[](Call c) { Floats(c.input)[1] = 1.1F; }, contract});
  }
}

TEST(Checker, FindsAStalePointer) {
  const std::string line = "max_pool input_data=1 then batch=2 input_data=1,1";
  float* stale = nullptr;
  const auto keep = [&](const lf_tensor* t) {
    return t->shape[0] == 1 ? stale = Floats(t) : stale;
  };
  EXPECT_EQ(
      Expect(Kind::kMismatch, "n=0", line, {[&](Call c) { *Floats(c.output) = *keep(c.input); }})
          .setup,
      1);
  Expect(Kind::kBadWrite, "retired output", line, {[&](Call c) { *keep(c.output) = 1; }});
}

TEST(Checker, FindsMemoryAssumedZero) {
  Expect(Kind::kMismatch, "c=0", kSum,
         {[](Call c) { *Floats(c.output) += *static_cast<float*>(c.scratch); },
          {},
          {.scratch_bytes = 4}});
  Expect(Kind::kMismatch, "c=0", kSum, {[](Call c) {
           *Floats(c.output) += *static_cast<float*>(c.host->allocate(c.host, "sum", 4, 4));
         }});
}

TEST(Checker, FindsAStrayAccessInDestroy) {
  volatile char* end = nullptr;
  Expect(
      Kind::kBadWrite, "packed", kSum,
      {.after =
           [&](Call c) { end = static_cast<char*>(c.host->allocate(c.host, "packed", 4, 4)) + 4; },
       .destroy = [&] { *end = 0; }});
}

TEST(Checker, ChecksThePlanAndFollowsIt) {
  Expect(Kind::kMismatch, "1x1x2x4, not 1x1x1x4", kSum,
         {.plan = {.output_rank = 4, .output_shape = {1, 1, 2, 4}}});
  Expect(Kind::kMismatch, "alignment of 3", kSum, {.plan = {.alignment = 3}});
  Expect(Kind::kMismatch, "border of -1", kSum, {.plan = {.input_border = {0, -1}}});
  const auto needs = [](Call c) {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(c.output->data) % 64, 0U);
    Read(Bytes(c.input) + 27);
  };
  Expect(
      Kind::kPass, "", kSum,
      {needs,
       {},
       {.alignment = 64, .input_border = {0, 3}, .output_rank = 4, .output_shape = {1, 1, 1, 4}}});
}

TEST(Checker, SkipsWithTheReason) {
  Expect(Kind::kSkip, "too hard", kSum, {.declines = "too hard"});
  Expect(Kind::kSkip, "it needs channels % 8 == 0", kSum,
         {.contract = {.domain = "channels % 8 == 0"}});
  Expect(Kind::kSkip, "cannot change batch", "max_pool then batch=2",
         {.contract = {.fixed = "batch"}});
}

TEST(Checker, CallsAPassWeakIfItsOutputsSayLittle) {
  for (const char* line : {"max_pool channels=9 output_min=5", "max_pool channels=2 input_data=1,1",
                           "max_pool channels=3 input_data=nan,1,nan"})
    EXPECT_TRUE(Expect(Kind::kPass, "", line, {}).weak) << line;
}

TEST(CheckerDeathTest, TurnsTheEndOfTheProcessIntoAVerdict) {
  EXPECT_DEATH(Check(kSum, {[](Call) { std::abort(); }}), "crash: Aborted in run");
  EXPECT_DEATH(Check(kSum, {[](Call) { std::exit(0); }}), "crash: called exit in run");
  const auto runs_away = [](Call c) {
    for (volatile char* at = Bytes(c.input);; ++at) Read(at);
  };
  EXPECT_DEATH(Check(kSum, {runs_away}), "crash: Segmentation fault in run");
  const auto spins = [](Call c) {
    SetPatience(std::chrono::milliseconds(40));
    while (true) Read(Bytes(c.input));
  };
  EXPECT_DEATH(Check(kSum, {spins}), "hang: no return after 40 ms in run");
}

TEST(CheckerDeathTest, ASleepWithoutEndIsAHangEvenWithSignalsBlocked) {
  const auto sleeps = [](bool blocks) {
    return Toy{[=](Call) {
      SetPatience(std::chrono::milliseconds(20));
      sigset_t all;
      sigfillset(&all);
      if (blocks) pthread_sigmask(SIG_BLOCK, &all, nullptr);
      pause();
    }};
  };
  EXPECT_DEATH(Check(kSum, sleeps(false)), "hang: no return after 20 ms in run");
  EXPECT_DEATH(Check(kSum, sleeps(true)), "hang: no return after 20 ms in run");
}

TEST(Checker, WakesNoKernelFromItsSleep) {
  Expect(Kind::kPass, "", kSum, {[](Call) { EXPECT_EQ(usleep(60'000), 0); }});
}

TEST(CheckerDeathTest, BeingSuspendedIsNoHang) {
  int runs = 0;
  const Toy suspended{[&](Call) {
    SetPatience(std::chrono::milliseconds(500));
    if (++runs == 1)
      std::system("sleep 0.05; kill -STOP $PPID; sleep 1.2; kill -CONT $PPID; sleep 0.05");
  }};
  EXPECT_EXIT(std::_Exit(Check(kSum, suspended).failed() ? 1 : 0), testing::ExitedWithCode(0), "");
}

TEST(Plugin, RefusesAnImpossibleContractWithTheCause) {
  lf_contract bad_enum{};
  std::memset(&bad_enum.nan, 9, sizeof bad_enum.nan);
  const std::pair<lf_contract, const char*> contracts[] = {
      {{.domain = "chanels == 1"}, "did you mean 'channels'?"},
      {{.domain = "channels >= 9 and channels <= 15 and channels % 8 == 0"},
       "no value of channels"},
      {{.domain = "channels != 2"}, "a domain takes only"},
      {{.domain = "kernel == 3 and input == 1 and padding == 0"}, "no valid case"},
      {{.domain = "type == f16"}, "no valid case"},
      {{.domain = "input >= 100000"}, "too large"},
      {{.fixed = "colour"}, "no field of max_pool"},
      {{.tiles = "channels=65"}, "size from 1 to 64"},
      {{.cpu = "avx3"}, "avx3"},
      {{.input_slack = 5000}, "input_slack is 5000"},
      {{.weight_min = 3, .weight_max = 2}, "range of weights"},
      {{.extra_error = -1}, "extra_error"},
      {bad_enum, "its contract's nan"}};
  for (const auto& [contract, cause] : contracts) {
    try {
      Check(kMaximum, {.contract = contract});
      ADD_FAILURE() << "accepted, in spite of: " << cause;
    } catch (const BadInput& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
  const Toy right;
  toy = &right;
  EXPECT_THROW(LoadPlugin("/missing.so", ""), BadInput);
  EXPECT_THROW(LoadPlugin([](const lf_host* host) {
                 lf_add_kernel(host, {.name = "a", .op = "max_pool"}, {});
               }),
               BadInput);
  EXPECT_THROW(LoadPlugin([](const lf_host* host) { AddToy(host), AddToy(host); }), BadInput);
}

}  // namespace
}  // namespace lanefuzz
