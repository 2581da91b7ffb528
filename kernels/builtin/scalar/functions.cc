#include "kernels/builtin/loops/reduce.h"
#include "kernels/builtin/loops/unary.h"
#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {
namespace {

struct Reals : Scalar::Floats {
  using Words = uint32_t;
  static Vector Sqrt(Vector v) { return sqrtf(v); }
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

}  // namespace lanefuzz::builtin::scalar
