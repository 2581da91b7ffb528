#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/sse41/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::sse41 {

constinit const Table<lf_gemm> kFullyConnected = {
    {LF_TYPE_F32, kGemm<Float<Sse41, float>, 4, 2>},
    {LF_TYPE_QU8, kGemm<Scaled<Sse41, uint8_t>, 4, 2>},
    {LF_TYPE_QS8, kGemm<Scaled<Sse41, int8_t>, 4, 2>},
    {LF_TYPE_QC8, kGemm<Scaled<Sse41, int8_t>, 4, 2>},
};

}  // namespace lanefuzz::builtin::sse41
