// Functions that break the calling convention, each in one way.
#include "testers/check/call.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cfenv>

#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

struct Breaker {
  const char* broken;
  size_t (*function)();
};

// A function of these instructions alone.
#define NAKED(code)                                              \
  [] {                                                           \
    struct Local {                                               \
      [[gnu::naked]] static size_t Run() { asm(code "\n ret"); } \
    };                                                           \
    return Local::Run;                                           \
  }()

#if defined(__x86_64__)
const Breaker kBreakers[] = {
    {"rbx, r15", NAKED("xor %ebx, %ebx; mov $16, %r15d")},
    {"rbp", NAKED("mov %ebp, %ebp")},
    {"r12, r13", NAKED("xchg %r12, %r13")},
    {"r14", NAKED("inc %r14")},
    {"rsp", NAKED("ret $16")},
    {"the caller's stack", NAKED("movq $0, 48(%rsp)")},
    {"the direction flag", NAKED("std")},
    {"the alignment-check flag", NAKED("pushfq; orl $0x40000, (%rsp); popfq")},
    {"MXCSR", NAKED("push $0x9fc0; ldmxcsr (%rsp); pop %rax")},
    {"the x87 control word", NAKED("push $0xf7f; fldcw (%rsp); pop %rax")},
    {"the x87 stack", NAKED("fld1")},
    {"the x87 stack", NAKED("pxor %mm0, %mm0")},
    {"", NAKED("pxor %mm0, %mm0; emms; push $0x1fbf; ldmxcsr (%rsp); pop %rax")},
};
const auto kScratchReaders = {NAKED(""), NAKED("mov %r9, %rax"), NAKED("mov %r10, %rax"),
                              NAKED("movhlps %xmm15, %xmm0; movq %xmm0, %rax")};
#elif defined(__aarch64__)
const Breaker kBreakers[] = {
    {"x19, x28", NAKED("mov x19, 0; mov w28, w28")},
    {"x29", NAKED("mov x29, sp")},
    {"d8, d15", NAKED("fmov d8, d15; movi v15.2d, 0")},
    {"sp", NAKED("sub sp, sp, 16")},
    {"the caller's stack", NAKED("str xzr, [sp, 24]")},
    {"FPCR", NAKED("mov x0, 0x1000000; msr fpcr, x0")},
    {"SVCR", NAKED(".arch_extension sme; smstart za")},
    {"d8, d9, d10, d11, d12, d13, d14, d15, SVCR", NAKED(".arch_extension sme; smstart sm")},
    {"", NAKED("mov v8.d[1], xzr; mov x18, 0; mov x0, 1; msr fpsr, x0")},
};
const auto kScratchReaders = {NAKED(""), NAKED("mov x0, x15"), NAKED("mov x0, v8.d[1]"),
                              NAKED("fmov x0, d31"),
                              NAKED(".arch_extension sve; ptrue p0.d; lastb x0, p0, z8.d")};
#elif defined(__riscv)
#define VECTOR(code) NAKED(".option push; .option arch, +v;" code "; .option pop")
const Breaker kBreakers[] = {
    {"s1, s11", NAKED("li s1, 0; sext.w s11, s11")},
    {"s0", NAKED("mv s0, sp")},
    {"fs0, fs11", NAKED("fmv.d fs0, fs11; fmv.d.x fs11, zero")},
    {"gp, tp", NAKED("li gp, 1; li tp, 1")},
    {"sp", NAKED("addi sp, sp, -16")},
    {"the caller's stack", NAKED("sd zero, 24(sp)")},
    {"frm", NAKED("fsrmi 1")},
    {"", VECTOR("csrwi vxrm, 1; fsflagsi 1; vsetivli zero, 3, e8, m1, ta, ma; vmv.v.i v1, 0")},
};
// The last gives the dirt only if vxrm is not its default.
const auto kScratchReaders = {NAKED(""), NAKED("mv a0, t6"), NAKED("fmv.x.d a0, ft11"),
                              VECTOR("vsetivli zero, 1, e64, m1, ta, ma; vmv.x.s a0, v31"),
                              VECTOR("csrr a1, vxrm; snez a1, a1; mul a0, a0, a1")};
#endif

std::string Broken() {
  return fmt::format("{}", fmt::join(TakeBreach().value_or(Verdict{}).symptom.registers, ", "));
}

TEST(CheckedCall, NamesWhatIsBrokenAndRepairsIt) {
  static size_t (*breaker)() = nullptr;
  for (const auto& [broken, function] : kBreakers) {
    breaker = function;
    CheckedCall(function);
    EXPECT_EQ(Broken(), broken);
    // The outer call would see whatever the inner one left broken.
    CheckedCall(+[] { CheckedCall(breaker), TakeBreach(); });
    EXPECT_EQ(Broken(), "") << broken;
  }
}

TEST(CheckedCall, PassesArgumentsAndDirtiesTheOtherRegisters) {
  const auto digits = +[](size_t a, size_t b, size_t c, size_t d, size_t e, size_t f, size_t g,
                          size_t h, size_t i, const char* j) {
    EXPECT_EQ(fmt::format("{}{}{}{}{}{}{}{}{}", a, b, c, d, e, f, g, h, i), "123456789");
    return j;
  };
  EXPECT_STREQ(CheckedCall(digits, 1, 2, 3, 4, 5, 6, 7, 8, 9, "last"), "last");
  Arena::Get().Reset(Placement::kStart);
  for (const auto reader : kScratchReaders) EXPECT_EQ(CheckedCall(reader), 0x7b7b7b7b7b7b7b7b);
}

// A driver saves these registers itself, so a check around its `run` alone would miss them.
TEST(CheckedCall, ReachesABareMicrokernelAndItsPacking) {
  const Plugin plugin = LoadPlugin([](const lf_host* host) {
    const lf_gemm idle{.row_tile = 1,
                       .column_tile = 1,
                       .packing = {[](size_t, size_t) { return size_t{4}; }, [](auto...) {}},
                       .run = [](auto...) {}};
    lf_gemm clobbers = idle, rounds = idle;
    clobbers.run =  // NOLINTNEXTLINE(bugprone-casting-through-void): it takes no arguments
        reinterpret_cast<decltype(idle.run)>(reinterpret_cast<void*>(kBreakers[0].function));
    rounds.packing.pack_tile = [](auto...) { std::fesetround(FE_UPWARD); };
    lf_add_gemm(host, {.name = "clobbers", .op = "fully_connected"}, {}, clobbers);
    lf_add_gemm(host, {.name = "rounds", .op = "fully_connected"}, {}, rounds);
    lf_add_gemm(host, {.name = "idle", .op = "fully_connected"}, {}, idle);
  });
  const Case c = ParseCase("fully_connected batch=3 output_channels=2");
  Checker checker;
  EXPECT_EQ(checker.Check(plugin.kernels[0], c).summary,
            fmt::format("did not restore {} in run", kBreakers[0].broken));
  const Verdict rounds = checker.Check(plugin.kernels[1], c);
  EXPECT_EQ(rounds.kind, Kind::kBadState);
  EXPECT_EQ(rounds.symptom.call, "create");
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
  EXPECT_EQ(checker.Check(plugin.kernels[2], c).symptom.value, WrongValue::kUnwritten);
}

}  // namespace
}  // namespace lanefuzz
