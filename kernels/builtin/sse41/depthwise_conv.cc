#include "kernels/builtin/loops/depthwise.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/planar.h"
#include "kernels/builtin/sse41/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::sse41 {

constinit const Table<lf_depthwise> kDepthwiseNhwc = {
    {LF_TYPE_F32, kDepthwise<Float<Sse41, float>, 2, 9>},
    {LF_TYPE_QU8, kDepthwise<Scaled<Sse41, uint8_t>, 2, 9>},
    {LF_TYPE_QS8, kDepthwise<Scaled<Sse41, int8_t>, 2, 9>},
    {LF_TYPE_QC8, kDepthwise<Scaled<Sse41, int8_t>, 2, 9>},
    {LF_TYPE_QU8, kDepthwise<Gemmlowp<Sse41>, 2, 9>, LF_REQUANTIZE_GEMMLOWP},
};

constinit const Table<drivers::PlanarMicrokernel> kDepthwiseNchw = {
    {LF_TYPE_F32, kPlanar<Float<Sse41, float>, 4>},
    {LF_TYPE_QU8, kPlanar<Scaled<Sse41, uint8_t>, 4>},
    {LF_TYPE_QS8, kPlanar<Scaled<Sse41, int8_t>, 4>},
    {LF_TYPE_QC8, kPlanar<Scaled<Sse41, int8_t>, 4>},
    {LF_TYPE_QU8, kPlanar<Gemmlowp<Sse41>, 4>, LF_REQUANTIZE_GEMMLOWP},
};

}  // namespace lanefuzz::builtin::sse41
