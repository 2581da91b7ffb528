#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {

constinit const Table<lf_gemm> kFullyConnected = {
    {LF_TYPE_F32, kGemm<Float<Scalar, float>, 2, 4>},
    {LF_TYPE_F16, kGemm<Float<Scalar, Half>, 2, 4>},
    {LF_TYPE_BF16, kGemm<Float<Scalar, Bfloat>, 2, 4>},
    {LF_TYPE_QU8, kGemm<Scaled<Scalar, uint8_t>, 2, 4>},
    {LF_TYPE_QS8, kGemm<Scaled<Scalar, int8_t>, 2, 4>},
    {LF_TYPE_QC8, kGemm<Scaled<Scalar, int8_t>, 2, 4>},
};

}  // namespace lanefuzz::builtin::scalar
