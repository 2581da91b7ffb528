#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {

constinit const Table<lf_igemm> kConvHwc2Chw = {
    {LF_TYPE_F32, kIgemm<Float<Scalar, float>, 2, 4>},
    {LF_TYPE_F16, kIgemm<Float<Scalar, Half>, 2, 4>},
};

// deconv too.
constinit const Table<lf_igemm> kConv = {
    {LF_TYPE_F32, kIgemm<Float<Scalar, float>, 2, 4>},
    {LF_TYPE_QU8, kIgemm<Scaled<Scalar, uint8_t>, 2, 4>},
    {LF_TYPE_BF16, kIgemm<Float<Scalar, Bfloat>, 2, 4>},
};

}  // namespace lanefuzz::builtin::scalar
