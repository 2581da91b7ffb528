#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/gemm.h"
#include "kernels/builtin/neondot/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neondot {

constinit const Table<lf_gemm> kFullyConnected = {
    {LF_TYPE_QU8, kGemm<Scaled<NeonDot, uint8_t>, 4, 4>},
    {LF_TYPE_QS8, kGemm<Scaled<NeonDot, int8_t>, 4, 4>},
    {LF_TYPE_QC8, kGemm<Scaled<NeonDot, int8_t>, 4, 4>},
};

}  // namespace lanefuzz::builtin::neondot
