#include "testers/check/cpu.h"

#include <algorithm>
#include <vector>

#include "testers/case/bad_input.h"
#include "testers/text/words.h"

#if defined(__x86_64__)
#include <cpuid.h>
#define X86(test) static_cast<bool>(test)
#else
#include <sys/auxv.h>
#define X86(test) false
#endif

#if defined(__aarch64__)
#define ARM(test) static_cast<bool>(test)
#else
#define ARM(test) false
#endif

#if defined(__riscv)
#define RISCV(test) static_cast<bool>(test)
#else
#define RISCV(test) false
#endif

namespace lanefuzz {
namespace {

#if defined(__x86_64__)
// For the features that clang 14's builtin does not know. They use the AVX registers.
bool HasCpuidBit(unsigned leaf, unsigned subleaf, int reg, unsigned bit) {
  unsigned regs[4] = {};
  __get_cpuid_count(leaf, subleaf, &regs[0], &regs[1], &regs[2], &regs[3]);
  return __builtin_cpu_supports("avx") && (regs[reg] & bit) != 0;
}
#endif

struct Feature {
  std::string_view name;
  bool present;
};

std::vector<Feature> DetectFeatures() {
  return {
      {"sse2", X86(true)},
      {"ssse3", X86(__builtin_cpu_supports("ssse3"))},
      {"sse4_1", X86(__builtin_cpu_supports("sse4.1"))},
      {"sse4_2", X86(__builtin_cpu_supports("sse4.2"))},
      {"avx", X86(__builtin_cpu_supports("avx"))},
      {"avx2", X86(__builtin_cpu_supports("avx2"))},
      {"fma", X86(__builtin_cpu_supports("fma"))},
      {"bmi2", X86(__builtin_cpu_supports("bmi2"))},
      {"f16c", X86(HasCpuidBit(1, 0, 2, bit_F16C))},
      {"avx_vnni", X86(HasCpuidBit(7, 1, 0, bit_AVXVNNI))},
      {"avx512f", X86(__builtin_cpu_supports("avx512f"))},
      {"avx512bw", X86(__builtin_cpu_supports("avx512bw"))},
      {"avx512dq", X86(__builtin_cpu_supports("avx512dq"))},
      {"avx512vl", X86(__builtin_cpu_supports("avx512vl"))},
      {"avx512_vnni", X86(__builtin_cpu_supports("avx512vnni"))},
      {"avx512vbmi", X86(__builtin_cpu_supports("avx512vbmi"))},
      {"avx512_bf16", X86(__builtin_cpu_supports("avx512bf16"))},
      {"avx512_fp16", X86(__builtin_cpu_supports("avx512fp16"))},
      {"gfni", X86(__builtin_cpu_supports("gfni"))},
      {"amx_int8", X86(HasCpuidBit(7, 0, 3, bit_AMXINT8))},
      {"asimd", ARM(getauxval(AT_HWCAP) & HWCAP_ASIMD)},
      {"asimdhp", ARM(getauxval(AT_HWCAP) & HWCAP_ASIMDHP)},
      {"asimddp", ARM(getauxval(AT_HWCAP) & HWCAP_ASIMDDP)},
      {"sve", ARM(getauxval(AT_HWCAP) & HWCAP_SVE)},
      {"i8mm", ARM(getauxval(AT_HWCAP2) & HWCAP2_I8MM)},
      {"bf16", ARM(getauxval(AT_HWCAP2) & HWCAP2_BF16)},
      {"sve2", ARM(getauxval(AT_HWCAP2) & HWCAP2_SVE2)},
      {"sme", ARM(getauxval(AT_HWCAP2) & HWCAP2_SME)},
      {"sme2", ARM(getauxval(AT_HWCAP2) & HWCAP2_SME2)},
      {"v", RISCV(getauxval(AT_HWCAP) >> ('V' - 'A') & 1)},
  };
}

}  // namespace

std::string MissingCpuFeatures(std::string_view features) {
  static const std::vector<Feature> known = DetectFeatures();
  std::string missing;
  for (const std::string_view name : Words(features)) {
    const auto feature =
        std::find_if(known.begin(), known.end(), [&](const Feature& f) { return f.name == name; });
    if (feature == known.end()) {
      std::vector<std::string_view> names(known.size());
      std::transform(known.begin(), known.end(), names.begin(),
                     [](const Feature& f) { return f.name; });
      throw UnknownName("CPU feature", name, names);
    }
    if (!feature->present) missing.append(missing.empty() ? "" : " ").append(name);
  }
  return missing;
}

}  // namespace lanefuzz
