#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/reduce.h"
#include "kernels/builtin/loops/unary.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {
namespace {

struct Reals : Avx2::Floats {
  using Words = uint32_t __attribute__((vector_size(32)));
  static Vector Sqrt(Vector v) { return _mm256_sqrt_ps(v); }
};

}  // namespace

constinit const Table<drivers::UnaryMicrokernels> kUnary = {
    {LF_TYPE_F32, kUnaryRows<Reals, float>},
    {LF_TYPE_F16, kUnaryRows<Reals, Half>},
    {LF_TYPE_BF16, kUnaryRows<Reals, Bfloat>},
};

constinit const Table<drivers::ReduceMicrokernels> kReduce = {
    {LF_TYPE_F32, kReduceRows<Reals, float>},
    {LF_TYPE_F16, kReduceRows<Reals, Half>},
    {LF_TYPE_BF16, kReduceRows<Reals, Bfloat>},
};

}  // namespace lanefuzz::builtin::avx2
