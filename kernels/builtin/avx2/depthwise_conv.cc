#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/depthwise.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/planar.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {

constinit const Table<lf_depthwise> kDepthwiseNhwc = {
    {LF_TYPE_F32, kDepthwise<Float<Avx2, float>, 2, 25>},
    {LF_TYPE_F16, kDepthwise<Float<Avx2, Half>, 2, 25>},
    {LF_TYPE_QU8, kDepthwise<Scaled<Avx2, uint8_t>, 2, 25>},
    {LF_TYPE_QS8, kDepthwise<Scaled<Avx2, int8_t>, 2, 25>},
    {LF_TYPE_QC8, kDepthwise<Scaled<Avx2, int8_t>, 2, 25>},
    {LF_TYPE_QU8, kDepthwise<Gemmlowp<Avx2>, 2, 25>, LF_REQUANTIZE_GEMMLOWP},
};

constinit const Table<drivers::PlanarMicrokernel> kDepthwiseNchw = {
    {LF_TYPE_F32, kPlanar<Float<Avx2, float>, 4>},
    {LF_TYPE_F16, kPlanar<Float<Avx2, Half>, 4>},
    {LF_TYPE_QU8, kPlanar<Scaled<Avx2, uint8_t>, 4>},
    {LF_TYPE_QS8, kPlanar<Scaled<Avx2, int8_t>, 4>},
    {LF_TYPE_QC8, kPlanar<Scaled<Avx2, int8_t>, 4>},
    {LF_TYPE_QU8, kPlanar<Gemmlowp<Avx2>, 4>, LF_REQUANTIZE_GEMMLOWP},
};

}  // namespace lanefuzz::builtin::avx2
