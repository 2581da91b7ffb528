// XNNPACK's variants on Arm.
#include <cpuinfo.h>

#include "kernels/adapters/recorder/recorder.h"
#include "kernels/adapters/xnnpack/isa.h"
#include "kernels/adapters/xnnpack/versions.h"

namespace lanefuzz::xnnpack {
namespace {

constexpr char kNeon[] = "asimd", kNeonFp16[] = "asimdhp", kNeonDot[] = "asimdhp asimddp";
constexpr char kNeonI8mm[] = "asimdhp asimddp i8mm";
constexpr char kRows6[] = "output.c=8 rows=6 input.c=8", kRows4[] = "output.c=8 rows=4 input.c=8";
constexpr char kPairs[] = "output.c=16 rows=4 input.c=16", kWide[] = "output.c=16 rows=4 input.c=8";
constexpr char kDepthwise[] = "output.c=16 window=9";
constexpr std::initializer_list<std::string_view> kGemms = {"fully_connected", "conv", "deconv"};
constexpr std::initializer_list<std::string_view> kGemmsAndDepthwise = {"fully_connected", "conv",
                                                                        "deconv", "depthwise_conv"};
constexpr std::initializer_list<std::string_view> kGemmsAndMatmul = {"fully_connected", "conv",
                                                                     "deconv", "matmul"};

// The library picks assembly by the kind of core. These reach each choice that it has for a
// processor whose cores are alike.
constexpr Isa kIsas[] = {
    {"neon", kNeon, false, kRows6, kPairs, kDepthwise},
    {"neondot", kNeonDot, true, kRows6, kPairs, kDepthwise},
    {"neon-a35", kNeon, false, kRows6, kWide, kDepthwise, kGemms},
    {"neon-a53", kNeon, false, kRows6, kWide, kDepthwise, kGemmsAndDepthwise},
    {"neon-a57", kNeon, false, kRows6, kPairs, kDepthwise, kGemms},
    {"neon-a72", kNeon, false, kRows4, kPairs, kDepthwise, kGemms},
    {"neon-a73", kNeon, false, kRows6, kPairs, kDepthwise, kGemms},
    {"neon-kryo", kNeon, false, kRows4, kPairs, kDepthwise, kGemms},
    {"neon-m1", kNeon, false, kRows6, kPairs, kDepthwise, kGemms, kGemms},
    {"neonfp16-a55r0", kNeonFp16, true, kRows6, kWide, kDepthwise, kGemms},
    {"neondot-a55", kNeonDot, true, kRows6, kPairs, kDepthwise, kGemms},
    {"neondot-a75", kNeonDot, true, kRows6, kPairs, kDepthwise, kGemms},
    {"neondot-x1", kNeonDot, true, kRows6, kPairs, kDepthwise, kGemms},
    {"neoni8mm", kNeonI8mm, true, kRows6, kPairs, kDepthwise, kGemmsAndMatmul},
};

// By the index of the ISA.
#define CORE(name) {cpuinfo_uarch_##name, "cpuinfo_uarch_" #name}
constexpr recorder::Named<cpuinfo_uarch> kCores[] = {
    CORE(unknown),    CORE(unknown),    CORE(cortex_a35), CORE(cortex_a53), CORE(cortex_a57),
    CORE(cortex_a72), CORE(cortex_a73), CORE(kryo),       CORE(exynos_m1),  CORE(cortex_a55r0),
    CORE(cortex_a55), CORE(cortex_a75), CORE(cortex_x1),  CORE(unknown)};
static_assert(std::size(kCores) == std::size(kIsas));

}  // namespace

std::span<const Isa> Isas() {
  return std::span(kIsas).first(std::size(kIsas) - (kIsCurrent ? 0 : 1));  // 2022 has no i8mm
}

// cpuinfo has no way to set a core's kind, but its tables are on the heap.
void HoldTo(const Isa& isa) {
  if (!LF_CALL(cpuinfo_initialize)) recorder::Abort("cpuinfo_initialize", "failed");
  if (isa.cpu != kNeonDot && isa.cpu != kNeonI8mm) Assign(LF_NAMED(cpuinfo_isa.dot), false);
#if LF_XNN_CURRENT
  if (isa.cpu != kNeonI8mm) Assign(LF_NAMED(cpuinfo_isa.i8mm), false);
  Assign(LF_NAMED(cpuinfo_isa.sme), false);
  Assign(LF_NAMED(cpuinfo_isa.sme2), false);
#endif
  if (!isa.has_f16) Assign(LF_NAMED(cpuinfo_isa.fp16arith), false);
  const auto core = LF_CAST(struct cpuinfo_core*, LF_TERM(cpuinfo_get_core, 0));
  Assign(LF_MEMBER(core, uarch), kCores[&isa - kIsas]);
  // A reproducer may run where there are more kinds of core than here, so it gets the loop itself.
  recorder::Record(LF_SECTION_MAIN,
                   "for (uint32_t i = 0; i < cpuinfo_get_uarchs_count(); i++)\n"
                   "    ((struct cpuinfo_uarch_info*)cpuinfo_get_uarch(i))->uarch = "
                   "cpuinfo_get_core(0)->uarch;");
  for (uint32_t i = 0; i < cpuinfo_get_uarchs_count(); ++i)
    const_cast<cpuinfo_uarch_info*>(cpuinfo_get_uarch(i))->uarch = core.value->uarch;
}

}  // namespace lanefuzz::xnnpack
