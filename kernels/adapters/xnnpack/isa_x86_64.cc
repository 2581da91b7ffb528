// XNNPACK's variants on x86-64.
#include <cpuinfo.h>

#include <cstddef>

#include "kernels/adapters/recorder/recorder.h"
#include "kernels/adapters/xnnpack/isa.h"

namespace lanefuzz::xnnpack {
namespace {

// For few output channels it has the 4x2c4 microkernel.
constexpr std::initializer_list<std::string_view> kMasking = {"deconv"};

constexpr Isa kIsas[] = {
    {"sse2",
     "sse2",
     false,
     "output.c=8 rows=4",
     "output.c=4 rows=3 input.c=8",
     "output.c=8 window=9",
     {},
     kMasking},
    {"sse41",
     "ssse3 sse4_1",
     false,
     "output.c=8 rows=4",
     "output.c=4 rows=3 input.c=8",
     "output.c=8 window=9",
     {},
     kMasking},
    {"avx",
     "avx",
     false,
     "output.c=16 rows=5",
     "output.c=4 rows=2 input.c=8",
     "output.c=16 window=9",
     {},
     kMasking},
    {"avx2",
     "avx2 fma f16c",
     true,
     "output.c=16 rows=5",
     "output.c=8 rows=3 input.c=8",
     "output.c=16 window=9",
     {},
     kMasking},
    {"avx512",
     "avx512f avx512bw avx512dq avx512vl",
     true,
     "output.c=16 rows=7",
     "output.c=16 rows=4 input.c=8",
     "output.c=32 window=9",
     {},
     kMasking},
};

// The flags that init.c consults, each with the index of the first ISA that keeps it.
constexpr struct {
  recorder::Named<bool&> flag;
  ptrdiff_t first_isa;
} kFeatures[] = {
    {LF_NAMED(cpuinfo_isa.ssse3), 1},   {LF_NAMED(cpuinfo_isa.sse4_1), 1},
    {LF_NAMED(cpuinfo_isa.avx), 2},     {LF_NAMED(cpuinfo_isa.f16c), 3},
    {LF_NAMED(cpuinfo_isa.fma3), 3},    {LF_NAMED(cpuinfo_isa.avx2), 3},
    {LF_NAMED(cpuinfo_isa.avx512f), 4}, {LF_NAMED(cpuinfo_isa.xop), 4},
};

}  // namespace

std::span<const Isa> Isas() { return kIsas; }

void HoldTo(const Isa& isa) {
  for (const auto& feature : kFeatures) {
    if (&isa - kIsas < feature.first_isa) Assign(feature.flag, false);
  }
}

}  // namespace lanefuzz::xnnpack
