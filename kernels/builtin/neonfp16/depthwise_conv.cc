#include "kernels/builtin/loops/depthwise.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/planar.h"
#include "kernels/builtin/neonfp16/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neonfp16 {

constinit const Table<lf_depthwise> kDepthwiseNhwc = {
    {LF_TYPE_F16, kDepthwise<Float<NeonFp16, float16_t>, 2, 9>},
};

constinit const Table<drivers::PlanarMicrokernel> kDepthwiseNchw = {
    {LF_TYPE_F16, kPlanar<Float<NeonFp16, float16_t>, 4>},
};

}  // namespace lanefuzz::builtin::neonfp16
