#include "kernels/adapters/onednn/isa.h"

#include <sys/auxv.h>

namespace lanefuzz::onednn {

#if defined(__aarch64__)

// On Arm the library takes no limit, so `asimd` needs a processor without SVE. It has f16 only if
// it is built on Arm Compute Library, which Debian's is not.
std::vector<Isa> Isas() {
  return {{.name = "asimd",
           .cpu = (getauxval(AT_HWCAP) & HWCAP_SVE) == 0 ? "asimd" : "no_sve",
           .tiles = "output.c=4 output.c=16 input.c=4 output.w=3"},
          {.name = "sve", .cpu = "bf16", .floats = {LF_TYPE_BF16}, .vectors = LF_VECTORS_SVE}};
}

bool HasWideVectors() {
  return recorder::Host().vector_bytes(&recorder::Host(), LF_VECTORS_SVE) >= 16 * sizeof(float);
}

#else

#define AVX512 "avx512f avx512bw avx512dq avx512vl"
std::vector<Isa> Isas() {
  static constexpr char kAvx2Tiles[] = "output.c=8 output.c=32 input.c=8 output.w=3";
  return {
      {"sse41", "sse4_1", LF_NAMED(dnnl_cpu_isa_sse41),
       "output.c=8 output.c=4 input.c=8 output.w=3"},
      {"avx", "avx", LF_NAMED(dnnl_cpu_isa_avx), "output.c=8 output.c=24 input.c=8 output.w=3"},
      {"avx2", "avx2 fma", LF_NAMED(dnnl_cpu_isa_avx2), kAvx2Tiles},
      {"avx512", AVX512, LF_NAMED(dnnl_cpu_isa_avx512_core)},
      {"avx512vnni", AVX512 " avx512_vnni", LF_NAMED(dnnl_cpu_isa_avx512_core_vnni)},
#if DNNL_VERSION_MAJOR >= 3
      {"avx2vnni", "avx2 fma avx_vnni", LF_NAMED(dnnl_cpu_isa_avx2_vnni), kAvx2Tiles},
      {.name = "avx512bf16",
       .cpu = AVX512 " avx512_vnni avx512_bf16",
       .limit = LF_NAMED(dnnl_cpu_isa_avx512_core_bf16),
       .floats = {LF_TYPE_BF16}},
      {.name = "avx512fp16",
       .cpu = AVX512 " avx512_vnni avx512_bf16 avx512_fp16",
       .limit = LF_NAMED(dnnl_cpu_isa_avx512_core_fp16),
       .floats = {LF_TYPE_BF16, LF_TYPE_F16}},
#endif
  };
}

bool HasWideVectors() {
  return (dnnl_get_effective_cpu_isa() & dnnl_cpu_isa_avx512_core) == dnnl_cpu_isa_avx512_core;
}

#endif

}  // namespace lanefuzz::onednn
