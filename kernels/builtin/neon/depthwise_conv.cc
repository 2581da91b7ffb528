#include "kernels/builtin/loops/depthwise.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/planar.h"
#include "kernels/builtin/neon/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neon {

constinit const Table<lf_depthwise> kDepthwiseNhwc = {
    {LF_TYPE_F32, kDepthwise<Float<Neon, float>, 2, 9>},
    {LF_TYPE_F16, kDepthwise<Float<Neon, Half>, 2, 9>},
    {LF_TYPE_QU8, kDepthwise<Scaled<Neon, uint8_t>, 2, 9>},
    {LF_TYPE_QS8, kDepthwise<Scaled<Neon, int8_t>, 2, 9>},
    {LF_TYPE_QC8, kDepthwise<Scaled<Neon, int8_t>, 2, 9>},
    {LF_TYPE_QU8, kDepthwise<Gemmlowp<Neon>, 2, 9>, LF_REQUANTIZE_GEMMLOWP},
};

constinit const Table<drivers::PlanarMicrokernel> kDepthwiseNchw = {
    {LF_TYPE_F32, kPlanar<Float<Neon, float>, 4>},
    {LF_TYPE_F16, kPlanar<Float<Neon, Half>, 4>},
    {LF_TYPE_QU8, kPlanar<Scaled<Neon, uint8_t>, 4>},
    {LF_TYPE_QS8, kPlanar<Scaled<Neon, int8_t>, 4>},
    {LF_TYPE_QC8, kPlanar<Scaled<Neon, int8_t>, 4>},
    {LF_TYPE_QU8, kPlanar<Gemmlowp<Neon>, 4>, LF_REQUANTIZE_GEMMLOWP},
};

}  // namespace lanefuzz::builtin::neon
