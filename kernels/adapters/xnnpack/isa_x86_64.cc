// XNNPACK's variants on x86-64.
#include <cpuinfo.h>

#include <string>

#include "kernels/adapters/recorder/recorder.h"
#include "kernels/adapters/xnnpack/isa.h"
#include "kernels/adapters/xnnpack/versions.h"

namespace lanefuzz::xnnpack {
namespace {

// For few output channels it has the 4x2c4 microkernel.
#if LF_XNN_CURRENT
constexpr std::initializer_list<std::string_view> kMasking = {"fully_connected", "matmul", "conv",
                                                              "deconv"};
#else
constexpr std::initializer_list<std::string_view> kMasking = {"deconv"};
#endif

constexpr Isa Narrow(const char* name, const char* cpu) {
  return {name,
          cpu,
          false,
          "output.c=8 rows=4",
          "output.c=4 rows=3 input.c=8",
          "output.c=8 window=9",
          {},
          kMasking};
}

constexpr Isa Wide(const char* name, const char* cpu, bool has_f16, const char* quantized_tiles) {
  return {name, cpu,     has_f16, "output.c=16 rows=5", quantized_tiles, "output.c=16 window=9",
          {},   kMasking};
}

constexpr Isa Widest(const char* name, const char* cpu) {
  return {name,
          cpu,
          true,
          "output.c=16 rows=7",
          "output.c=16 rows=4 input.c=8",
          "output.c=32 window=9",
          {},
          kMasking};
}

#define AVX "ssse3 sse4_1 avx"
#define AVX2 AVX " avx2 fma f16c"
#define AVX512 AVX2 " avx512f avx512bw avx512dq avx512vl"
constexpr Isa kIsas[] = {
    Narrow("sse2", "sse2"),
    Narrow("sse41", "ssse3 sse4_1"),
    Wide("avx", AVX, false, "output.c=4 rows=2 input.c=8"),
    Wide("avx2", AVX2, true, "output.c=8 rows=3 input.c=8"),
    Widest("avx512", AVX512),
#if LF_XNN_CURRENT
    Wide("avxvnni", AVX2 " avx_vnni", true, "output.c=8 rows=5 input.c=8"),
    Widest("avx512vnni", AVX512 " avx512_vnni"),
    Widest("avx512gfni", AVX512 " avx512_vnni avx512vbmi gfni"),
    Widest("avx512fp16", AVX512 " avx512_vnni avx512vbmi gfni avx512_fp16"),
#endif
};

// The flags that the library consults. An ISA keeps those that it needs.
constexpr struct {
  recorder::Named<bool&> flag;
  const char* feature = "none";
} kFeatures[] = {
    {LF_NAMED(cpuinfo_isa.ssse3), "ssse3"},
    {LF_NAMED(cpuinfo_isa.sse4_1), "sse4_1"},
    {LF_NAMED(cpuinfo_isa.avx), "avx"},
    {LF_NAMED(cpuinfo_isa.f16c), "f16c"},
    {LF_NAMED(cpuinfo_isa.fma3), "fma"},
    {LF_NAMED(cpuinfo_isa.avx2), "avx2"},
    {LF_NAMED(cpuinfo_isa.avx512f), "avx512f"},
#if LF_XNN_CURRENT
    {LF_NAMED(cpuinfo_isa.avxvnni), "avx_vnni"},
    {LF_NAMED(cpuinfo_isa.avx512vnni), "avx512_vnni"},
    {LF_NAMED(cpuinfo_isa.avx512vbmi), "avx512vbmi"},
    {LF_NAMED(cpuinfo_isa.gfni), "gfni"},
    {LF_NAMED(cpuinfo_isa.avx512fp16), "avx512_fp16"},
    {LF_NAMED(cpuinfo_isa.avx_vnni_int8)},
    {LF_NAMED(cpuinfo_isa.amx_int8)},
#else
    {LF_NAMED(cpuinfo_isa.xop)},
#endif
};

}  // namespace

std::span<const Isa> Isas() { return kIsas; }

void HoldTo(const Isa& isa) {
  if (!LF_CALL(cpuinfo_initialize)) recorder::Abort("cpuinfo_initialize", "failed");
  const std::string needed = recorder::Join({" ", isa.cpu, " "});
  std::string cleared;
  for (const auto& [flag, feature] : kFeatures) {
    if (needed.find(recorder::Join({" ", feature, " "})) != std::string::npos) continue;
    flag.value = false;
    cleared += recorder::Join({cleared.empty() ? "" : ", ", flag.text, " = 0"});
  }
  recorder::RecordStatement({cleared});
}

}  // namespace lanefuzz::xnnpack
