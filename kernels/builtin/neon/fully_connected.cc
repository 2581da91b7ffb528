#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/neon/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neon {

constinit const Table<lf_gemm> kFullyConnected = {
    {LF_TYPE_F32, kGemm<Float<Neon, float>, 6, 2>},
    {LF_TYPE_F16, kGemm<Float<Neon, Half>, 6, 2>},
    {LF_TYPE_QU8, kGemm<Scaled<Neon, uint8_t>, 6, 2>},
    {LF_TYPE_QS8, kGemm<Scaled<Neon, int8_t>, 6, 2>},
    {LF_TYPE_QC8, kGemm<Scaled<Neon, int8_t>, 6, 2>},
};

}  // namespace lanefuzz::builtin::neon
