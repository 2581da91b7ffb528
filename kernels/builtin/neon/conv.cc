#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/neon/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neon {

constinit const Table<lf_igemm> kConvHwc2Chw = {
    {LF_TYPE_F32, kIgemm<Float<Neon, float>, 6, 2>},
    {LF_TYPE_F16, kIgemm<Float<Neon, Half>, 6, 2>},
};

}  // namespace lanefuzz::builtin::neon
