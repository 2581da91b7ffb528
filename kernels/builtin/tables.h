// The microkernels of each ISA. They are exported as constant data alone, so that listing them runs
// no instruction that the CPU may lack.
#ifndef LANEFUZZ_KERNELS_BUILTIN_TABLES_H_
#define LANEFUZZ_KERNELS_BUILTIN_TABLES_H_

#include <initializer_list>

#include "kernels/api/lanefuzz.h"
#include "kernels/drivers/elementwise.h"
#include "kernels/drivers/planar.h"
#include "kernels/drivers/views.h"

namespace lanefuzz::builtin {

template <typename Microkernel>
struct Entry {
  lf_type type;
  Microkernel microkernel;
  lf_requantization requantization = LF_REQUANTIZE_F32_EXACT;
};

template <typename Microkernel>
using Table = std::initializer_list<Entry<Microkernel>>;

// An ISA defines those that plugin.cc adds for it.
#define LF_DECLARE_TABLES(isa)                                   \
  namespace isa {                                                \
  extern const Table<lf_gemm> kFullyConnected;                   \
  extern const Table<lf_igemm> kConvHwc2Chw;                     \
  extern const Table<lf_depthwise> kDepthwiseNhwc;               \
  extern const Table<drivers::PlanarMicrokernel> kDepthwiseNchw; \
  extern const Table<lf_depthwise> kMaxPool;                     \
  extern const Table<drivers::UnaryMicrokernels> kUnary;         \
  extern const Table<drivers::ReduceMicrokernels> kReduce;       \
  extern const drivers::CopyMicrokernels kCopy;                  \
  extern const Table<lf_igemm> kConv;                            \
  extern const Table<lf_depthwise> kAvgPool;                     \
  extern const Table<drivers::BinaryMicrokernel> kAdd, kMul;     \
  extern const Table<drivers::SoftmaxMicrokernel> kSoftmax;      \
  }

LF_DECLARE_TABLES(scalar)
LF_DECLARE_TABLES(sse41)
LF_DECLARE_TABLES(avx2)
LF_DECLARE_TABLES(neon)
LF_DECLARE_TABLES(neondot)
LF_DECLARE_TABLES(neonfp16)

#undef LF_DECLARE_TABLES

}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_TABLES_H_
