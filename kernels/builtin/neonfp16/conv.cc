#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/neonfp16/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neonfp16 {

constinit const Table<lf_igemm> kConvHwc2Chw = {
    {LF_TYPE_F16, kIgemm<Float<NeonFp16, float16_t>, 6, 2>},
};

}  // namespace lanefuzz::builtin::neonfp16
