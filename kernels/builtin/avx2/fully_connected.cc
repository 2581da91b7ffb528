#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {

constinit const Table<lf_gemm> kFullyConnected = {
    {LF_TYPE_F32, kGemm<Float<Avx2, float>, 6, 2>},
    {LF_TYPE_F16, kGemm<Float<Avx2, Half>, 6, 2>},
    {LF_TYPE_BF16, kGemm<Float<Avx2, Bfloat>, 6, 2>},
    {LF_TYPE_QU8, kGemm<Scaled<Avx2, uint8_t>, 4, 2>},
    {LF_TYPE_QS8, kGemm<Scaled<Avx2, int8_t>, 4, 2>},
    {LF_TYPE_QC8, kGemm<Scaled<Avx2, int8_t>, 4, 2>},
};

}  // namespace lanefuzz::builtin::avx2
