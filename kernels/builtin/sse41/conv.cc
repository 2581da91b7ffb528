#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/sse41/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::sse41 {

constinit const Table<lf_igemm> kConvHwc2Chw = {
    {LF_TYPE_F32, kIgemm<Float<Sse41, float>, 4, 2>},
};

}  // namespace lanefuzz::builtin::sse41
