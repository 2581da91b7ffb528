#include "kernels/builtin/loops/avg_pool.h"

#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {

constinit const Table<lf_depthwise> kAvgPool = {
    {LF_TYPE_F32, kMean<Float<Avx2, float>, 2>},
    {LF_TYPE_QU8, kMean<Scaled<Avx2, uint8_t>, 2>, LF_REQUANTIZE_F32},
};

}  // namespace lanefuzz::builtin::avx2
