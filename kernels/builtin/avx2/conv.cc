#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {

constinit const Table<lf_igemm> kConvHwc2Chw = {
    {LF_TYPE_F32, kIgemm<Float<Avx2, float>, 6, 2>},
    {LF_TYPE_F16, kIgemm<Float<Avx2, Half>, 6, 2>},
};

// deconv too.
constinit const Table<lf_igemm> kConv = {
    {LF_TYPE_F32, kIgemm<Float<Avx2, float>, 6, 2>},
    {LF_TYPE_QU8, kIgemm<Scaled<Avx2, uint8_t>, 4, 2>},
    {LF_TYPE_BF16, kIgemm<Float<Avx2, Bfloat>, 6, 2>},
};

}  // namespace lanefuzz::builtin::avx2
