#include "kernels/builtin/loops/avg_pool.h"

#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {

constinit const Table<lf_depthwise> kAvgPool = {
    {LF_TYPE_F32, kMean<Float<Scalar, float>, 2>},
    {LF_TYPE_QU8, kMean<Scaled<Scalar, uint8_t>, 2>, LF_REQUANTIZE_F32},
};

}  // namespace lanefuzz::builtin::scalar
