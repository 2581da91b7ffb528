#include "kernels/builtin/loops/depthwise.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/planar.h"
#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {

constinit const Table<lf_depthwise> kDepthwiseNhwc = {
    {LF_TYPE_F32, Depthwise<Float<Scalar, float>, 2, 9>()},
    {LF_TYPE_F16, Depthwise<Float<Scalar, Half>, 2, 9>()},
    {LF_TYPE_QU8, Depthwise<Scaled<Scalar, uint8_t>, 2, 9>()},
    {LF_TYPE_QS8, Depthwise<Scaled<Scalar, int8_t>, 2, 9>()},
    {LF_TYPE_QC8, Depthwise<Scaled<Scalar, int8_t>, 2, 9>()},
    {LF_TYPE_QU8, Depthwise<Gemmlowp<Scalar>, 2, 9>(), LF_REQUANTIZE_GEMMLOWP},
};

constinit const Table<drivers::PlanarMicrokernel> kDepthwiseNchw = {
    {LF_TYPE_F32, Planar<Float<Scalar, float>, 2>()},
    {LF_TYPE_F16, Planar<Float<Scalar, Half>, 2>()},
    {LF_TYPE_QU8, Planar<Scaled<Scalar, uint8_t>, 2>()},
    {LF_TYPE_QS8, Planar<Scaled<Scalar, int8_t>, 2>()},
    {LF_TYPE_QC8, Planar<Scaled<Scalar, int8_t>, 2>()},
    {LF_TYPE_QU8, Planar<Gemmlowp<Scalar>, 2>(), LF_REQUANTIZE_GEMMLOWP},
};

}  // namespace lanefuzz::builtin::scalar
