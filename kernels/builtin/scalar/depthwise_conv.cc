#include "kernels/builtin/loops/depthwise.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/planar.h"
#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {

constinit const Table<lf_depthwise> kDepthwiseNhwc = {
    {LF_TYPE_F32, kDepthwise<Float<Scalar, float>, 2, 9>},
    {LF_TYPE_F16, kDepthwise<Float<Scalar, Half>, 2, 9>},
    {LF_TYPE_QU8, kDepthwise<Scaled<Scalar, uint8_t>, 2, 9>},
    {LF_TYPE_QS8, kDepthwise<Scaled<Scalar, int8_t>, 2, 9>},
    {LF_TYPE_QC8, kDepthwise<Scaled<Scalar, int8_t>, 2, 9>},
    {LF_TYPE_QU8, kDepthwise<Gemmlowp<Scalar>, 2, 9>, LF_REQUANTIZE_GEMMLOWP},
};

constinit const Table<drivers::PlanarMicrokernel> kDepthwiseNchw = {
    {LF_TYPE_F32, kPlanar<Float<Scalar, float>, 2>},
    {LF_TYPE_F16, kPlanar<Float<Scalar, Half>, 2>},
    {LF_TYPE_QU8, kPlanar<Scaled<Scalar, uint8_t>, 2>},
    {LF_TYPE_QS8, kPlanar<Scaled<Scalar, int8_t>, 2>},
    {LF_TYPE_QC8, kPlanar<Scaled<Scalar, int8_t>, 2>},
    {LF_TYPE_QU8, kPlanar<Gemmlowp<Scalar>, 2>, LF_REQUANTIZE_GEMMLOWP},
};

}  // namespace lanefuzz::builtin::scalar
